// What each npm script does, once launch.mjs has found a Node and installed the dependencies.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { bundle, bundleIfStale, ROOT } from './bundle.mjs';

/** Where the person typed the command. npm itself moves to the package's folder. */
const TYPED_IN = process.env.INIT_CWD ?? process.cwd();
const LORE = join(ROOT, 'dist', 'lore.cjs');

let running;
process.on('SIGINT', () => {}).on('SIGTERM', () => running?.kill());

/** Ends this process if the script fails. */
async function node(script, args, cwd = ROOT) {
  running = spawn(process.execPath, [script, ...args], { cwd, stdio: 'inherit' });
  const code = await new Promise((resolve) => running.on('exit', resolve));
  if (code !== 0) process.exit(code ?? 1);
}

const tool = (path, args) => node(join(ROOT, 'node_modules', path), args);

const TASKS = {
  build: () => bundle(),
  async lore(args) {
    await bundleIfStale();
    await node(LORE, args, TYPED_IN);
  },
  /** `lore dev` on the folder given first, or else on a copy of the example. */
  async start(args) {
    await bundleIfStale();
    console.error('lorepack: in this checkout, `npm run lore -- <args>` runs what is called `lore <args>` below.');
    if (args.length > 0 && !args[0].startsWith('-')) return node(LORE, ['dev', ...args], TYPED_IN);
    const example = join(ROOT, '.example');
    if (!fs.existsSync(example)) fs.cpSync(join(ROOT, 'fixtures', 'product-research'), example, { recursive: true });
    return node(LORE, ['dev', example, ...args], TYPED_IN);
  },
  test: (args) => tool('vitest/vitest.mjs', ['run', ...args]),
  lint: (args) => tool('@biomejs/biome/bin/biome', ['check', '--error-on-warnings', ...args]),
  async typecheck() {
    for (const project of ['.', 'porcelain/studio/app']) await tool('typescript/bin/tsc', ['--project', project]);
  },
  spec: (args) => node(join(ROOT, '.dev', 'generate-spec.mjs'), args),
  async bench([name = 'lifecycle', ...args]) {
    await bundleIfStale();
    await node(join(ROOT, 'bench', `${name}.mjs`), args);
  },
};

const [name, ...args] = process.argv.slice(2);
await TASKS[name](args);
