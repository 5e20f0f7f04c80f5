import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { PACKAGE } from '../../targets/local/semantic/model-files.ts';
import { projectWith, scratchFolder, writeFiles } from './cli.ts';

export const TOY_MODEL = 'test/toy';
export const TOY_COMMIT = 'c0ffee'.padEnd(40, '0');
export const TOY_WEIGHTS = 'onnx/model_quantized.onnx';

const groups = [
  ['refund', 'refunds', 'reimbursement'],
  ['car', 'automobile', 'vehicle'],
  ['holiday', 'vacation', 'leave'],
];

const TOY_FILES = {
  'config.json': JSON.stringify({ hidden_size: 8, max_position_embeddings: 32 }),
  'tokenizer.json': '{}',
  'tokenizer_config.json': '{ }',
  [TOY_WEIGHTS]: JSON.stringify({ groups }).padEnd(4000),
};

/** What npm would leave in the folder that it installs to. */
export const TOY_PACKAGE = {
  [`node_modules/${PACKAGE.name}/package.json`]: JSON.stringify({ main: 'toy.cjs' }),
  [`node_modules/${PACKAGE.name}/toy.cjs`]: fs.readFileSync(join(import.meta.dirname, 'toy-transformers.cjs'), 'utf8'),
};

/** A project on a machine that has the toy package, with the toy model in `modelFolder`. Nothing is enabled yet. */
export function toyProject(files) {
  const project = projectWith(files);
  const [cache, modelFolder] = [join(project.home, 'cache'), scratchFolder()];
  const packageFolder = join(cache, 'lorepack', `transformers-${PACKAGE.version}`);
  project.env.XDG_CACHE_HOME = cache;
  writeFiles(packageFolder, TOY_PACKAGE);
  writeFiles(modelFolder, TOY_FILES);
  const enabling = ['enhance', 'semantic', '--yes', '--offline', '--model', TOY_MODEL, '--from', modelFolder];
  return { ...project, cache, packageFolder, modelFolder, enabling, enable: () => project.json(...enabling) };
}

/** A hub on loopback. `weights` may be set to `cut`, `wrong`, `endless` or `no-ranges`. */
export async function toyHub() {
  const hub = { url: '', weights: 'sound', ranges: [] };
  const lfs = { oid: createHash('sha256').update(TOY_FILES[TOY_WEIGHTS]).digest('hex'), size: 4000 };
  const api = {
    [`/api/models/${TOY_MODEL}/revision/main`]: { sha: TOY_COMMIT },
    [`/api/models/${TOY_MODEL}/tree/${TOY_COMMIT}?recursive=true`]: Object.keys(TOY_FILES).map((path) => ({
      path,
      ...(path === TOY_WEIGHTS && { lfs }),
    })),
  };
  const server = createServer(({ url, headers }, response) => {
    if (api[url]) return response.end(JSON.stringify(api[url]));
    const path = url.replace(`/${TOY_MODEL}/resolve/${TOY_COMMIT}/`, '');
    const content = TOY_FILES[path];
    if (content === undefined) return response.writeHead(404).end();
    if (path !== TOY_WEIGHTS) return response.end(content);
    hub.ranges.push(headers.range);
    if (hub.weights === 'wrong') return response.end(content.replace('car', 'cat'));
    if (hub.weights === 'endless') return response.write(content.repeat(2));
    if (hub.weights === 'cut')
      return response.write(content.slice(0, 1500), () => setTimeout(() => response.destroy(), 200));
    const start = hub.weights === 'no-ranges' ? 0 : Number(/\d+/.exec(headers.range ?? '0')[0]);
    response.writeHead(start > 0 ? 206 : 200).end(content.slice(start));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  hub.url = `http://127.0.0.1:${server.address().port}`;
  return hub;
}
