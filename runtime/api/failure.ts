import { LoreError } from '../../objects/errors.ts';

/** Takes the errors that are our fault, for the server's log. */
export type ErrorLog = (error: unknown) => void;

/** What a client is told. The words of an unexpected error stay in the log, since they may hold anything. */
export function failureOf(error: unknown, log: ErrorLog | undefined): LoreError {
  if (error instanceof LoreError) return error;
  log?.(error);
  return new LoreError('LORE_E_INTERNAL', 'The server failed to answer.', "Try again. The server's log has the cause.");
}
