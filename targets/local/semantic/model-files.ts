import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import type { EmbeddingProfile } from '../../../objects/kinds/embedding-profile.ts';
import { ifPresent } from '../../../objects/store/disk.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { userCacheFolder } from '../slot-folder.ts';

export const PACKAGE = { name: '@huggingface/transformers', version: '4.3.2' };

export const WEIGHT_FILES = { q8: 'onnx/model_quantized.onnx', fp32: 'onnx/model.onnx' };
export const TEXT_FILES = {
  config: 'config.json',
  tokenizer: 'tokenizer.json',
  tokenizerConfig: 'tokenizer_config.json',
};

export interface ModelFile {
  /** Within the model's repository or folder. */
  path: string;
  sha256: string;
  bytes: number;
}

const filesOf = (profile: EmbeddingProfile): ModelFile[] => [
  { path: TEXT_FILES.config, ...profile.config },
  { path: TEXT_FILES.tokenizer, ...profile.tokenizer },
  { path: TEXT_FILES.tokenizerConfig, ...profile.tokenizerConfig },
  { path: WEIGHT_FILES[profile.precision], ...profile.weights },
];

/** All of a user's projects share this folder, and the model's. */
export const packageFolder = (): string => join(userCacheFolder(), 'lorepack', `transformers-${PACKAGE.version}`);

export function modelFolder(profile: EmbeddingProfile): string {
  const contents = sha256(Buffer.from(JSON.stringify(filesOf(profile).map((file) => file.sha256))));
  return join(
    userCacheFolder(),
    'lorepack',
    'models',
    `${profile.modelId.replace('/', '--')}-${contents.slice(0, 12)}`,
  );
}

export const isPackageInstalled = (): boolean =>
  fs.existsSync(join(packageFolder(), 'node_modules', PACKAGE.name, 'package.json'));

export const sizeOf = (path: string): number | undefined => ifPresent(() => fs.statSync(path).size);

export async function checksumOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of fs.createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(piece);
  return hash.digest('hex');
}

/** A file that cannot be read is not. */
export async function isIntact(path: string, file: ModelFile): Promise<boolean> {
  try {
    return fs.statSync(path).size === file.bytes && (await checksumOf(path)) === file.sha256;
  } catch {
    return false;
  }
}

/** The files of the model that the cache does not hold, or holds damaged. */
export async function lackingFiles(profile: EmbeddingProfile): Promise<ModelFile[]> {
  const lacking: ModelFile[] = [];
  for (const file of filesOf(profile)) {
    if (!(await isIntact(join(modelFolder(profile), file.path), file))) lacking.push(file);
  }
  return lacking;
}
