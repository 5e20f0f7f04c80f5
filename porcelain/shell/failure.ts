import { hasCode, LoreError, messageOf } from '../../objects/errors.ts';

const SQLITE_FULL = 13;

const isSqliteFull = (error: unknown): boolean =>
  error instanceof Error && 'errcode' in error && error.errcode === SQLITE_FULL;

/** Any thrown value as a failure with a code, a cause and a next step. */
export function describeFailure(error: unknown): LoreError {
  if (error instanceof LoreError) return error;
  if (error instanceof Error && error.cause instanceof LoreError) return error.cause;
  const [message, options] = [messageOf(error), { cause: error }];
  if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG') || isSqliteFull(error)) {
    const step = 'Free some space and try again. The active build is as it was.';
    return new LoreError('LORE_E_DISK_FULL', `The disk is full (${message}).`, step, options);
  }
  if (hasCode(error, 'ERR_SQLITE_ERROR') || (error instanceof Error && 'syscall' in error)) {
    const step = 'Check that the path exists and that you may use it, then try again.';
    return new LoreError('LORE_E_IO', `The system refused an operation (${message}).`, step, options);
  }
  const step = 'This is a fault in Lorepack. Please report it, with the output of --verbose.';
  return new LoreError('LORE_E_INTERNAL', `Unexpected failure: ${message}`, step, options);
}
