import { LoreError } from '../../objects/errors.ts';
import type { EmbeddingProfile } from '../../objects/kinds/embedding-profile.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { columns, formatBytes } from '../../plumbing/command/wording.ts';
import { installPackage } from '../../targets/local/install-package.ts';
import { fetchModel } from '../../targets/local/semantic/fetch-model.ts';
import {
  isPackageInstalled,
  lackingFiles,
  modelFolder,
  PACKAGE,
  packageFolder,
} from '../../targets/local/semantic/model-files.ts';
import { tryModel } from '../../targets/local/semantic/model-process.ts';
import type { Choice } from './choose-model.ts';

/** With its dependencies, which hold the runtime for every platform. npm tells no size beforehand. */
const PACKAGE_BYTES = 480e6;

export interface InstallPlan {
  package: { name: string; version: string; folder: string; installed: boolean };
  model: { folder: string; source: string | null; downloadBytes: number };
  embeddingProfile: EmbeddingProfile;
}

/** Rejects if something is missing that cannot be fetched. */
export async function planInstall({ profile, source }: Choice, offline: boolean): Promise<InstallPlan> {
  const installed = isPackageInstalled();
  const lacking = await lackingFiles(profile);
  if (offline && !installed) {
    const message = `${PACKAGE.name} ${PACKAGE.version} is not in ${packageFolder()}.`;
    throw new LoreError('LORE_E_ENVIRONMENT', message, 'Run this once without --offline, or copy that folder here.');
  }
  if (lacking[0] && !source) {
    throw new LoreError(
      'LORE_E_ENVIRONMENT',
      `The cache has no sound ${lacking[0].path} of the model ${profile.modelId}.`,
      `${profile.revision === 'local' ? 'Name' : 'Leave out --offline, or name'} a folder that holds it with --from.`,
    );
  }
  const downloadBytes = lacking.reduce((sum, { bytes }) => sum + bytes, 0);
  return {
    package: { ...PACKAGE, folder: packageFolder(), installed },
    model: { folder: modelFolder(profile), source: source?.location ?? null, downloadBytes },
    embeddingProfile: profile,
  };
}

export const hasWork = (plan: InstallPlan): boolean => !plan.package.installed || plan.model.downloadBytes > 0;

export function planLines({ package: library, model, embeddingProfile: profile }: InstallPlan): string[] {
  const fromNpm = `about ${PACKAGE_BYTES / 1e6} MB on disk, from npm, with native code`;
  const toFetch = `${formatBytes(model.downloadBytes)} from ${model.source}`;
  return columns([
    ['Package', `${library.name} ${library.version} (${library.installed ? 'installed' : fromNpm})`],
    ['', library.folder],
    ['Model', `${profile.modelId} (${model.downloadBytes > 0 ? toFetch : 'cached and verified'})`],
    ['', model.folder],
    ['Revision', profile.revision],
    ['Vectors', `${profile.dimensions} dimensions, ${profile.pooling} pooling, ${profile.window} tokens at a time`],
  ]);
}

/** Resolves only when the model has been seen to run. */
export async function install(context: Context, { profile, source }: Choice, plan: InstallPlan): Promise<void> {
  const { env, signal, progress } = context;
  if (source && plan.model.downloadBytes > 0) {
    await fetchModel(profile, source, { signal, onProgress: (done, total) => progress('Model bytes', done, total) });
  }
  if (!plan.package.installed) {
    progress('Installing', 0, 1);
    await installPackage({ ...PACKAGE, folder: plan.package.folder, env, signal });
  }
  await tryModel(profile);
  signal.throwIfAborted();
}
