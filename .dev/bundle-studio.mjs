// Builds Studio's pages into dist/studio/, unless nothing that they were made from has changed.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';

const APP = 'porcelain/studio/app';
/** The first to have `light-dark()`, `URL.parse` and `Map.groupBy` together with CSS nesting. */
const BROWSERS = ['chrome126', 'firefox126', 'safari18'];

/** The app's own files, and those from elsewhere in the project that it took in last time. */
function digestOf(root, imported) {
  const own = fs.globSync(`${APP}/**/*.*`, { cwd: root });
  const hash = createHash('sha256');
  for (const path of [...own.sort(), ...imported, '.dev/bundle-studio.mjs', 'package-lock.json']) {
    hash.update(path).update(fs.existsSync(join(root, path)) ? fs.readFileSync(join(root, path)) : '');
  }
  return hash.digest('hex');
}

function isCurrent(root, stamp) {
  if (!fs.existsSync(stamp)) return false;
  const { digest, imported } = JSON.parse(fs.readFileSync(stamp, 'utf8'));
  return digest === digestOf(root, imported);
}

export async function bundleStudio(root, folder) {
  const stamp = join(folder, '.inputs.json');
  if (isCurrent(root, stamp)) return;

  const { build } = await import('vite');
  const modules = new Set();
  const { NODE_ENV } = process.env;
  // Vite and React follow it, and a test runner sets it to something else.
  process.env.NODE_ENV = 'production';
  try {
    await build({
      configFile: false,
      root: join(root, APP),
      base: '/studio/',
      logLevel: 'warn',
      publicDir: false,
      // Under `worker`, the Markdown parser decodes entities by a table. Its browser build uses innerHTML.
      resolve: { conditions: ['worker', 'module', 'browser', 'production'] },
      plugins: [{ name: 'list-modules', moduleParsed: ({ id }) => void modules.add(id) }],
      build: {
        outDir: folder,
        emptyOutDir: true,
        target: BROWSERS,
        // The content security policy allows no data URL.
        assetsInlineLimit: 0,
        modulePreload: { polyfill: false },
        reportCompressedSize: false,
        chunkSizeWarningLimit: 1000,
        rolldownOptions: {
          checks: { pluginTimings: false },
          // "use client" concerns only apps that render on a server.
          onLog: (level, log, report) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : report(level, log)),
        },
      },
    });
  } finally {
    if (NODE_ENV === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = NODE_ENV;
  }
  const imported = [...modules]
    .filter((id) => isAbsolute(id) && !id.includes('node_modules') && !id.includes(APP))
    .map((id) => relative(root, id))
    .sort();
  fs.writeFileSync(stamp, JSON.stringify({ digest: digestOf(root, imported), imported }));
}
