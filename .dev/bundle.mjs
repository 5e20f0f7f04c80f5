// Bundles the package into dist/: the command, the library with the scripts of threads and child processes, and the Worker.
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';
import { bundleCommand } from './bundle-command.mjs';
import { bundleStudio } from './bundle-studio.mjs';
import { writeDeclarations } from './declarations.mjs';
import { LEFT_OUT, thirdPartyLicences } from './licences.mjs';

export const ROOT = dirname(import.meta.dirname);
const DIST = join(ROOT, 'dist');
const INPUTS = ['objects', 'runtime', 'targets', 'plumbing', 'porcelain', '.dev', 'package.json'];

/** Scripts that are started by their path. Each keeps its name, so a module finds one beside itself. */
const ENTRIES = [
  'porcelain/lorepack.ts',
  'runtime/sdk/sdk.ts',
  'porcelain/serving/builder-thread.ts',
  'plumbing/compiler/hashing/hash-worker.ts',
  'plumbing/compiler/parsing/parse-worker.ts',
  'plumbing/exchange/inspection/inspect-worker.ts',
  'targets/local/sql/sql-child.ts',
  'targets/local/semantic/model-child.ts',
];

const FOR_NODE = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node24',
  mainFields: ['module', 'main'],
  alias: Object.fromEntries(LEFT_OUT.map((name) => [name, './.dev/left-out.cjs'])),
  minifySyntax: true,
  minifyWhitespace: true,
  logLevel: 'warning',
};

/** Bundled CommonJS libraries call `require` for Node's own modules. */
const REQUIRE = 'const require = (name) => process.getBuiltinModule(name);';

/** pdf.js loads a native canvas if one happens to be installed nearby. Text needs none. */
const withoutCanvas = {
  name: 'without-canvas',
  setup(bundler) {
    bundler.onLoad({ filter: /pdfjs-dist.*pdf\.mjs$/ }, ({ path }) => ({
      contents: fs.readFileSync(path, 'utf8').replaceAll('require("@napi-rs/canvas")', 'undefined'),
    }));
  },
};

/** One module for workerd, which has none of Node's own. */
const bundleWorker = () =>
  build({
    absWorkingDir: ROOT,
    entryPoints: ['targets/cloudflare/worker/entry.ts'],
    outfile: join(DIST, 'worker.js'),
    bundle: true,
    format: 'esm',
    platform: 'browser',
    conditions: ['workerd', 'worker'],
    target: 'es2024',
    minify: true,
    logLevel: 'warning',
  });

export async function bundle() {
  fs.mkdirSync(DIST, { recursive: true });
  for (const name of fs.readdirSync(DIST)) if (name !== 'studio') fs.rmSync(join(DIST, name), { recursive: true });
  await bundleStudio(ROOT, join(DIST, 'studio'));
  await build({
    ...FOR_NODE,
    entryPoints: ENTRIES.map((path) => ({ in: path, out: basename(path, '.ts') })),
    outdir: DIST,
    splitting: true,
    format: 'esm',
    banner: { js: REQUIRE },
    plugins: [withoutCanvas],
  });
  await bundleCommand(FOR_NODE, DIST);
  await bundleWorker();
  fs.cpSync(join(ROOT, 'node_modules', 'pdfjs-dist', 'cmaps'), join(DIST, 'cmaps'), { recursive: true });
  fs.writeFileSync(join(DIST, 'THIRD-PARTY-LICENSES.txt'), thirdPartyLicences(ROOT));
  writeDeclarations(ROOT, join(DIST, 'types'));
  fs.writeFileSync(join(DIST, '.built'), '');
}

function lastChange(path) {
  const stats = fs.statSync(path);
  if (!stats.isDirectory()) return stats.mtimeMs;
  return Math.max(stats.mtimeMs, ...fs.readdirSync(path).map((name) => lastChange(join(path, name))));
}

export async function bundleIfStale() {
  const built = fs.statSync(join(DIST, '.built'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (INPUTS.some((input) => lastChange(join(ROOT, input)) > built)) await bundle();
}

if (import.meta.main) await bundle();
