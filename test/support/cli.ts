import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const REPOSITORY = join(import.meta.dirname, '..', '..');
export const LORE = join(REPOSITORY, 'dist', 'lore.cjs');

/** A folder that goes when the test ends. */
export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'lore-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Contents by path. `null` removes a file or a folder. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    if (content === null) fs.rmSync(join(root, path), { recursive: true, force: true });
    else fs.writeFileSync(join(root, path), content);
  }
}

/** A scratch folder with `files` and a scratch HOME, and the real command to run in it. */
export function folderWith(files = {}) {
  const parent = scratchFolder();
  const [root, home] = [join(parent, 'project'), join(parent, 'home')];
  for (const folder of [root, home]) fs.mkdirSync(folder);
  writeFiles(root, files);
  const env = { PATH: dirname(process.execPath), HOME: home, USERPROFILE: home, SystemRoot: process.env.SystemRoot };
  const optionsOf = (options) => ({ cwd: root, ...options, env: { ...env, ...options.env } });

  /** Gives `{ status, stdout, stderr }` whatever happens. */
  const run = (args, options = {}) =>
    spawnSync(process.execPath, [LORE, ...args], { encoding: 'utf8', maxBuffer: 1 << 30, ...optionsOf(options) });

  /** Gives standard output, and throws if the command fails. */
  function lore(...args) {
    const { status, stdout, stderr } = run(args);
    if (status !== 0) throw new Error(`lore ${args.join(' ')} exited with ${status}:\n${stdout}${stderr}`);
    return stdout;
  }

  /** Gives the `--json` error with the exit code, and throws if the command succeeds. */
  function failure(...args) {
    const { status, stdout } = run(['--json', ...args]);
    if (status === 0) throw new Error(`lore ${args.join(' ')} did not fail:\n${stdout}`);
    return { status, ...JSON.parse(stdout).error };
  }

  /** Starts the command, which is killed when the test ends. `output` grows while it runs. */
  function start(args, options = {}) {
    const child = spawn(process.execPath, [LORE, ...args], optionsOf(options));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name]?.setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const ended = new Promise((resolve) =>
      child.on('close', (status, signal) => resolve({ status, signal, ...output })),
    );
    onTestFinished(() => void child.kill('SIGKILL'));
    return { child, output, ended };
  }

  return {
    root,
    home,
    env,
    run,
    lore,
    failure,
    start,
    json: (...args) => JSON.parse(lore('--json', ...args)),
    path: (...steps) => join(root, ...steps),
    write: (more) => writeFiles(root, more),
  };
}

export const MINIMAL_CONFIG = 'version: 1\nname: test\nsources: [.]\n';

/** As `folderWith`, with a `lore.yaml` unless `files` has one. Nothing is built yet. */
export const projectWith = (files = {}) => folderWith({ 'lore.yaml': MINIMAL_CONFIG, ...files });
