import { LoreError } from '../../../objects/errors.ts';
import { D1_REMEDIES, d1FaultIn } from '../storage/d1-faults.ts';

/** `status` is 0 when no reply came. `codes` are Cloudflare's own. */
export interface Refusal {
  status: number;
  reason: string;
  codes?: number[] | undefined;
}

const R2_NOT_ENABLED = 10_042;
/** For a database, a bucket, an object or Worker, and a Worker again. Wrangler goes by these, whatever the status. */
const NOT_FOUND = [7404, 10_006, 10_007, 10_090];

const isNotFound = ({ status, codes = [] }: Refusal): boolean =>
  status === 404 || codes.some((code) => NOT_FOUND.includes(code));

function remedyFor(refusal: Refusal): string {
  const { status, reason, codes = [] } = refusal;
  const fault = d1FaultIn(reason);
  if (fault) return D1_REMEDIES[fault];
  if (codes.includes(R2_NOT_ENABLED)) return 'Enable R2 for the account in the Cloudflare dashboard.';
  if (status === 401 || status === 403) {
    return 'Log in again, or give CLOUDFLARE_API_TOKEN edit rights on Workers Scripts, D1 and Workers R2 Storage.';
  }
  if (isNotFound(refusal)) return 'Run `lore target add cloudflare` to make what is missing.';
  return 'Check the network and the status of Cloudflare, then try again.';
}

/** Cloudflare did not do what was asked. */
export class ApiError extends LoreError {
  readonly status: number;
  readonly isNotFound: boolean;

  constructor({ method, path }: { method: string; path: string }, refusal: Refusal) {
    const { status, reason } = refusal;
    const outcome = status === 0 ? 'did not answer' : `answered ${status} to`;
    super('LORE_E_REMOTE', `Cloudflare ${outcome} ${method} ${path}: ${reason}.`, remedyFor(refusal));
    this.status = status;
    this.isNotFound = isNotFound(refusal);
  }
}

/** Gives `undefined` where Cloudflare has no such thing. */
export const ifFound = <Result>(pending: Promise<Result>): Promise<Result | undefined> =>
  pending.catch((error: unknown) => {
    if (error instanceof ApiError && error.isNotFound) return undefined;
    throw error;
  });
