import { hasCode } from '../../objects/errors.ts';

/** Whether a process has this ID, be it another user's. Zero and below would name a group. */
export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
