import { type ErrorCode, EXIT, type LoreError } from '../../objects/errors.ts';

const STATUS_BY_CODE: Partial<Record<ErrorCode, number>> = {
  LORE_E_NOT_FOUND: 404,
  LORE_E_UNKNOWN_REVISION: 404,
  LORE_E_UNAUTHORIZED: 401,
  LORE_E_FORBIDDEN: 403,
  LORE_E_LIMIT_EXCEEDED: 422,
  LORE_E_NO_BUILD: 503,
  LORE_E_LOCK_HELD: 503,
  LORE_E_REMOTE: 503,
};

const statusOf = (error: LoreError): number =>
  STATUS_BY_CODE[error.code] ?? (error.exitCode === EXIT.usage ? 400 : 500);

/** The same JSON that a command prints when it fails. */
export const failureResponse = (error: LoreError, init: ResponseInit = {}): Response =>
  Response.json({ error }, { status: statusOf(error), ...init });
