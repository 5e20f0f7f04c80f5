import { messageOf } from '../objects/errors.ts';

/** `fetch` says only "fetch failed", and keeps the reason in the error's cause. */
export const whyFetchFailed = (error: unknown): string => messageOf((error instanceof Error && error.cause) || error);
