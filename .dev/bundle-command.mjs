// Bundles the `lore` command as one script, since one file with cached bytecode starts faster than a hundred ES modules.
// Large libraries get a script each.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { linkChunks } from './link-chunks.mjs';

/** PDFs are parsed on worker threads, which have a bundle of their own. */
const WORKER_ONLY = ['pdfjs-dist'];

const LARGE_LIBRARY =
  /^(@modelcontextprotocol\/\w+|chardet|chokidar|exceljs|iconv-lite|markdown-it|parse5|saxes|sqlite3-parser|toml-eslint-parser|yaml|yauzl)(?:\/|$)/;

/** That of an ES module in dist/, so that the command finds the scripts of its threads as the library does. */
const IMPORT_META = `const importMeta = {
  dirname: __dirname,
  filename: __filename.replace(/cjs$/, 'js'),
  get url() { return require('node:url').pathToFileURL(this.filename).href; },
};`;

const scriptNameOf = (specifier) => LARGE_LIBRARY.exec(specifier)[1].replace('@', '').replace('/', '-');

/** Leaves large libraries out, and notes in `wanted` what each of their scripts must hold. */
const withoutLibraries = (wanted) => ({
  name: 'without-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: LARGE_LIBRARY }, ({ path, importer }) => {
      if (importer.includes('node_modules')) return undefined;
      wanted.set(scriptNameOf(path), new Set(wanted.get(scriptNameOf(path))).add(path));
      return { path, external: true };
    });
  },
});

const externalModule = (path) =>
  LARGE_LIBRARY.test(path) ? `loadScript("${scriptNameOf(path)}")["${path}"]` : `require("${path}")`;

/** Writes a script in the form that porcelain/shell/code-cache.ts runs. `entry` is the name that esbuild gives it. */
async function writeScript(path, entry, options) {
  const { outputFiles } = await build({
    ...options,
    format: 'esm',
    splitting: true,
    outdir: dirname(path),
    define: { 'import.meta': 'importMeta' },
    minifyIdentifiers: !process.env.LORE_PROFILE,
    legalComments: 'none',
    write: false,
  });
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const code = (await linkChunks(outputFiles, entry, externalModule)).replace(/[\u0080-\uffff]/g, escaped);
  const wrapped = `(function(require,importMeta,loadScript){"use strict";${code}})`;
  fs.writeFileSync(path, `//${hash('sha256', wrapped).slice(0, 32)}\n${wrapped}`);
}

export async function bundleCommand(options, dist) {
  const folder = join(dist, 'scripts');
  fs.mkdirSync(folder);
  const wanted = new Map();
  await writeScript(join(folder, 'shell.cjs'), 'script.js', {
    ...options,
    entryPoints: ['porcelain/shell/script.ts'],
    external: WORKER_ONLY,
    plugins: [withoutLibraries(wanted)],
  });
  await Promise.all(
    [...wanted].map(([name, specifiers]) => {
      const contents = [...specifiers]
        .sort()
        .map((one) => `export * as "${one}" from "${one}";`)
        .join('');
      const stdin = { contents, resolveDir: options.absWorkingDir, sourcefile: `${name}.mjs` };
      return writeScript(join(folder, `${name}.cjs`), 'stdin.js', { ...options, stdin });
    }),
  );
  await build({
    ...options,
    entryPoints: ['porcelain/lore.ts'],
    outfile: join(dist, 'lore.cjs'),
    // Starting the loader of ES modules would cost a third of Node's own start.
    format: 'cjs',
    banner: { js: IMPORT_META },
    define: { 'import.meta': 'importMeta' },
    supported: { 'dynamic-import': false },
    // Old versions must be able to parse it, to be told that they are too old.
    target: 'node14',
    external: ['./shell/script.ts'],
  });
}
