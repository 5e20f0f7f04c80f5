import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../errors.ts';

export const temporaryPath = (folder: string): string => join(folder, `${randomUUID()}.tmp`);

export function writeAll(fd: number, bytes: Uint8Array, position: number): void {
  for (let done = 0; done < bytes.length; ) done += fs.writeSync(fd, bytes, done, bytes.length - done, position + done);
}

/** Gives fewer bytes than asked for only at the end of the file. */
export function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let done = 0;
  while (done < length) {
    const count = fs.readSync(fd, bytes, done, length - done, position + done);
    if (count === 0) break;
    done += count;
  }
  return bytes.subarray(0, done);
}

export function withFile<T>(path: string, flags: string | number, use: (fd: number) => T): T {
  const fd = fs.openSync(path, flags);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Makes the names in `folder` durable. Windows and some network file systems offer no such call. */
export function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  try {
    withFile(folder, 'r', fs.fsyncSync);
  } catch (error) {
    if (!hasCode(error, 'EINVAL', 'ENOTSUP')) throw error;
  }
}

export function makeFolderDurably(folder: string): void {
  if (fs.mkdirSync(folder, { recursive: true }) !== undefined) syncFolder(dirname(folder));
}

/** Gives a synced file its final name. */
export function renameDurably(from: string, to: string): void {
  fs.renameSync(from, to);
  syncFolder(dirname(to));
}

/** After a crash, `path` holds its old content or the new, whole. `scratch` must be on the same file system. */
export function replaceDurably(path: string, content: Uint8Array | string, scratch = dirname(path)): void {
  const temporary = temporaryPath(scratch);
  try {
    withFile(temporary, 'wx', (fd) => {
      writeAll(fd, typeof content === 'string' ? Buffer.from(content) : content, 0);
      fs.fsyncSync(fd);
    });
    renameDurably(temporary, path);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** The result of `read`, or `undefined` if the file or folder is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** Whether `path` is there, and this process may not change it. It opens nothing, which would drop a POSIX lock. */
export function isWriteProtected(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return false;
  } catch (error) {
    return hasCode(error, 'EACCES', 'EPERM', 'EROFS');
  }
}
