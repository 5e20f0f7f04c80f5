// Preloaded into the command. It numbers every call that changes a file under FAULT_FOLDER, and at call FAULT_AT:
//   kill    dies
//   power   dies, and loses the data and the renames that were not yet synced
//   reorder as power, but the last rename has reached the disk
//   a code  fails the call with that code, such as ENOSPC
// If the command gets to its end, the number of calls goes to standard error.
import fs from 'node:fs';
import { dirname } from 'node:path';
import { isMainThread } from 'node:worker_threads';

const { FAULT_FOLDER, FAULT_AT, FAULT_MODE } = process.env;
const real = { ...fs };
const paths = new Map();
/** By path, the content as of the last sync. */
const unsyncedData = new Map();
let unsyncedRenames = [];
let calls = 0;
let isInside = false;

const contentOf = (path) => (real.existsSync(path) ? real.readFileSync(path) : undefined);

function losePower() {
  for (const [path, content] of unsyncedData) if (real.existsSync(path)) real.writeFileSync(path, content ?? '');
  for (const { path, content } of unsyncedRenames.slice(0, FAULT_MODE === 'reorder' ? -1 : undefined).reverse()) {
    if (content) real.writeFileSync(path, content);
    else real.rmSync(path, { force: true });
  }
}

function strike(name) {
  if (FAULT_MODE.startsWith('E'))
    throw Object.assign(new Error(`${FAULT_MODE}: ${name}`), { code: FAULT_MODE, syscall: name });
  if (FAULT_MODE !== 'kill') losePower();
  process.kill(process.pid, 'SIGKILL');
}

function noteWrite(path) {
  if (!unsyncedData.has(path)) unsyncedData.set(path, contentOf(path));
}

const BOOKKEEPING = {
  writeSync: noteWrite,
  writeFileSync: noteWrite,
  ftruncateSync: noteWrite,
  rmSync() {},
  fsyncSync(path) {
    unsyncedData.delete(path);
    unsyncedRenames = unsyncedRenames.filter((rename) => dirname(rename.path) !== path);
  },
  renameSync(from, to) {
    unsyncedRenames.push({ path: to, content: contentOf(to) });
    if (unsyncedData.delete(from)) unsyncedData.set(to, undefined);
    else unsyncedData.delete(to);
  },
};

function intercept(name, note) {
  fs[name] = (target, ...rest) => {
    const path = paths.get(target) ?? String(target);
    if (isInside || !path.startsWith(FAULT_FOLDER)) return real[name](target, ...rest);
    isInside = true;
    try {
      if (++calls === Number(FAULT_AT)) strike(name);
      note(path, rest[0]);
      return real[name](target, ...rest);
    } finally {
      isInside = false;
    }
  };
}

if (isMainThread) {
  fs.openSync = (path, ...rest) => {
    const fd = real.openSync(path, ...rest);
    paths.set(fd, String(path));
    return fd;
  };
  for (const [name, note] of Object.entries(BOOKKEEPING)) intercept(name, note);
  process.on('exit', () => {
    isInside = true;
    if (FAULT_MODE === 'power') losePower();
    real.writeSync(2, `calls ${calls}\n`);
  });
}
