import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { LoreError, messageOf } from '../../objects/errors.ts';

export interface Installation {
  name: string;
  version: string;
  /** Holds this package and nothing else. */
  folder: string;
  env: Readonly<Record<string, string | undefined>>;
  signal: AbortSignal | undefined;
}

/** Gives npm's complaint, or nothing if it succeeds. */
async function runNpm(prefix: string, { env, signal }: Installation): Promise<string | undefined> {
  const args = ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  const child = spawn('npm', args, { cwd: prefix, env, signal, stdio: ['ignore', 'ignore', 'pipe'] });
  try {
    const [[status], complaint] = await Promise.all([once(child, 'close'), child.stderr ? text(child.stderr) : '']);
    return status === 0 ? undefined : complaint;
  } catch (error) {
    signal?.throwIfAborted();
    return messageOf(error);
  }
}

/** Installs a package that is too large to be a dependency. It runs no script, and names the folder only when whole. */
export async function installPackage(installation: Installation): Promise<void> {
  const { name, version, folder } = installation;
  fs.mkdirSync(dirname(folder), { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-draft-`);
  try {
    fs.writeFileSync(join(draft, 'package.json'), JSON.stringify({ private: true, dependencies: { [name]: version } }));
    const complaint = await runNpm(draft, installation);
    if (complaint !== undefined) {
      throw new LoreError(
        'LORE_E_ENVIRONMENT',
        `npm could not install ${name} ${version}: ${complaint.trim().split('\n').slice(0, 3).join(' ')}`,
        'Check that npm is on PATH and reaches its registry, then try again.',
      );
    }
    if (fs.existsSync(join(folder, 'node_modules', name, 'package.json'))) return;
    fs.rmSync(folder, { recursive: true, force: true });
    fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true, maxRetries: 5 });
  }
}
