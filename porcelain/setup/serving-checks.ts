import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasCode, messageOf } from '../../objects/errors.ts';
import { formatCount } from '../../plumbing/command/wording.ts';
import { discover } from '../../plumbing/compiler/discovery/discover.ts';
import { readVariable } from '../../plumbing/environment.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { isRunning } from '../../targets/local/running-process.ts';
import { type DevReceipt, readDevReceipt } from '../serving/dev-receipt.ts';
import type { CheckContext, Finding } from './check.ts';

const EVENT_TIMEOUT_MS = 2000;
const WATCH_LIMIT_FILE = '/proc/sys/fs/inotify/max_user_watches';
const FALLBACK = '`lore dev` finds changes by looking at intervals instead, which is slower.';

/** A killed `lore dev` leaves its receipt behind. */
function runningDev(repository: Repository | undefined): DevReceipt | undefined {
  const receipt = repository && readDevReceipt(repository);
  return receipt && isRunning(receipt.pid) ? receipt : undefined;
}

export async function checkPort({ repository, env }: CheckContext): Promise<Finding> {
  const running = runningDev(repository);
  if (running) return { status: 'ok', message: `lore dev serves this project at ${running.url}` };
  const port = readVariable(env, 'LORE_DEV_PORT');
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
    return { status: 'ok', message: `${port} is free` };
  } catch (error) {
    const remediation = 'Choose a port with LORE_DEV_PORT or --port.';
    const message = hasCode(error, 'EADDRINUSE')
      ? `${port} is in use, so \`lore dev\` will take the next free port.`
      : `Cannot listen on 127.0.0.1:${port} (${messageOf(error)}).`;
    return { status: 'warn', message, remediation };
  } finally {
    server.close();
  }
}

/** Writes a file in a scratch folder under `parent`, and waits to hear of it. Gives the reason if it does not. */
async function probeEvents(parent: string): Promise<string | undefined> {
  const folder = fs.mkdtempSync(join(parent, 'lore-probe-'));
  let watcher: fs.FSWatcher | undefined;
  // On macOS a watch begins a moment after it is asked for.
  const writer = setInterval(() => fs.writeFileSync(join(folder, 'probe'), 'x'), 20);
  try {
    watcher = fs.watch(folder);
    await once(watcher, 'change', { signal: AbortSignal.timeout(EVENT_TIMEOUT_MS) });
    return undefined;
  } catch (error) {
    return hasCode(error, 'ABORT_ERR') ? 'no event came for a file that was written' : messageOf(error);
  } finally {
    clearInterval(writer);
    watcher?.close();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** The project's own file system if it may be written, since network and container mounts often give no events. */
function probeFolder(repository: Repository | undefined): string {
  try {
    if (repository) fs.accessSync(repository.store.paths.folder, fs.constants.W_OK);
    return repository?.store.paths.folder ?? tmpdir();
  } catch {
    return tmpdir();
  }
}

export async function checkWatcher({ repository, signal }: CheckContext): Promise<Finding> {
  const { state, reason } = runningDev(repository)?.watcher ?? {};
  const fault = state === 'polling' ? (reason ?? 'lore dev gets none') : await probeEvents(probeFolder(repository));
  if (fault) return { status: 'warn', message: `File events do not work here: ${fault}.`, remediation: FALLBACK };

  const limit = fs.existsSync(WATCH_LIMIT_FILE) ? Number(fs.readFileSync(WATCH_LIMIT_FILE, 'utf8')) : undefined;
  // A faulty project is another check's finding.
  const found =
    limit &&
    (await repository
      ?.project()
      .then((project) => discover(project, { signal }))
      .catch(() => undefined));
  if (!limit || !found || found.files.length < limit) return { status: 'ok', message: 'file events arrive' };
  return {
    status: 'warn',
    message: `The project has ${formatCount(found.files.length)} files, and the system allows ${formatCount(limit)} watches.`,
    remediation: `Raise fs.inotify.max_user_watches with sysctl. Until then, ${FALLBACK}`,
  };
}
