/** Exit codes of the `lore` command. Scripts depend on them. */
export const EXIT = { usage: 1, integrity: 2, environment: 3, locked: 4, remote: 5, interrupted: 130 } as const;

const EXIT_BY_CODE = {
  LORE_E_INVALID_ARGUMENT: EXIT.usage,
  LORE_E_CONFIG_INVALID: EXIT.usage,
  LORE_E_NO_PROJECT: EXIT.usage,
  LORE_E_NO_BUILD: EXIT.usage,
  LORE_E_UNKNOWN_REVISION: EXIT.usage,
  LORE_E_AMBIGUOUS_REVISION: EXIT.usage,
  LORE_E_NOT_FOUND: EXIT.usage,
  LORE_E_AMBIGUOUS_NAME: EXIT.usage,
  LORE_E_NOTE_INVALID: EXIT.usage,
  LORE_E_SOURCE_MISSING: EXIT.usage,
  LORE_E_PATH_ESCAPE: EXIT.usage,
  LORE_E_RULE_INVALID: EXIT.usage,
  LORE_E_CONFIRMATION_NEEDED: EXIT.usage,
  LORE_E_HOLDS_TRANSCRIPTS: EXIT.usage,
  LORE_E_SQL_INVALID: EXIT.usage,
  LORE_E_SQL_REFUSED: EXIT.usage,
  LORE_E_SQL_TIMEOUT: EXIT.usage,
  LORE_E_UNAUTHORIZED: EXIT.usage,
  LORE_E_FORBIDDEN: EXIT.usage,

  LORE_E_PARSE_FAILED: EXIT.integrity,
  LORE_E_CASE_COLLISION: EXIT.integrity,
  LORE_E_LIMIT_EXCEEDED: EXIT.integrity,
  LORE_E_LOCKFILE_OUTDATED: EXIT.integrity,
  LORE_E_OBJECT_MISSING: EXIT.integrity,
  LORE_E_OBJECT_DAMAGED: EXIT.integrity,
  LORE_E_OBJECT_INVALID: EXIT.integrity,
  LORE_E_STORE_DAMAGED: EXIT.integrity,
  LORE_E_PROJECTION_INVALID: EXIT.integrity,
  LORE_E_CAPABILITY_LOSS: EXIT.integrity,
  LORE_E_TESTS_FAILED: EXIT.integrity,
  LORE_E_REF_CONFLICT: EXIT.integrity,
  LORE_E_ARCHIVE_INVALID: EXIT.integrity,
  LORE_E_BASE_MISSING: EXIT.integrity,
  LORE_E_INCOMPLETE: EXIT.integrity,
  LORE_E_PROOF_INVALID: EXIT.integrity,
  LORE_E_UNTRUSTED: EXIT.integrity,
  LORE_E_INTERNAL: EXIT.integrity,

  LORE_E_FORMAT_UNSUPPORTED: EXIT.environment,
  LORE_E_ENVIRONMENT: EXIT.environment,
  LORE_E_SOURCE_UNREADABLE: EXIT.environment,
  LORE_E_DISK_FULL: EXIT.environment,
  LORE_E_IO: EXIT.environment,

  LORE_E_LOCK_HELD: EXIT.locked,
  LORE_E_REMOTE: EXIT.remote,
  LORE_E_INTERRUPTED: EXIT.interrupted,
} as const;

export type ErrorCode = keyof typeof EXIT_BY_CODE;

export const isErrorCode = (code: string): code is ErrorCode => Object.hasOwn(EXIT_BY_CODE, code);

/** A failure that a user can act on: a stable code, the cause, and one next step. */
export class LoreError extends Error {
  override readonly name = 'LoreError';
  readonly code: ErrorCode;
  readonly remediation: string;

  constructor(code: ErrorCode, message: string, remediation: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.remediation = remediation;
  }

  get exitCode(): number {
    return EXIT_BY_CODE[this.code];
  }

  toJSON() {
    return { code: this.code, message: this.message, remediation: this.remediation };
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Whether `error` carries one of these codes, be it ours (`LORE_E_…`) or the system's (`ENOENT`). */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' && codes.includes(error.code);
}

/** Whether `error` says that stored objects are absent or not what their IDs promise. */
export const isDamage = (error: unknown): boolean => hasCode(error, 'LORE_E_OBJECT_MISSING', 'LORE_E_OBJECT_DAMAGED');

export function newerFormat(what: string, found: number, supported: number): LoreError {
  return new LoreError(
    'LORE_E_FORMAT_UNSUPPORTED',
    `${what} has format version ${found}, and this Lorepack reads up to version ${supported}.`,
    'Upgrade Lorepack. Nothing was changed.',
  );
}
