import { LoreError } from '../../objects/errors.ts';

const MiB = 1024 * 1024;

/** The shapes that readers rely on. No compiler output comes near them, so nothing lifts them. */
export const SHAPE_LIMITS = {
  /** Levels of folders and their shards. */
  treeDepth: 256,
  /** Levels of nodes, of pages or of an original's parts. */
  listDepth: 64,
  pathLength: 4096,
  titleLength: 1024,
  chunkBytes: 64 * 1024,
};

export interface SizeLimits {
  files: number;
  objects: number;
  /** How many times larger something may become, by decompression or through shared objects. */
  expansion: number;
}

const DEFAULT_LIMITS: SizeLimits = { files: 250_000, objects: 10_000_000, expansion: 100 };
const NO_LIMITS: SizeLimits = { files: Infinity, objects: Infinity, expansion: Infinity };

/** Up to this size, any expansion is harmless. */
const FREE_EXPANSION_BYTES = 128 * MiB;

export const sizeLimits = (allowLarge = false): SizeLimits => (allowLarge ? NO_LIMITS : DEFAULT_LIMITS);

export const tooLarge = (cause: string): LoreError =>
  new LoreError('LORE_E_LIMIT_EXCEEDED', cause, 'If you trust where it came from, add --allow-large.');

/** `what` completes the sentence "… to more than N times its size". */
export function refuseExpansion(what: string, held: number, expanded: number, { expansion }: SizeLimits): void {
  if (expanded <= Math.max(FREE_EXPANSION_BYTES, expansion * held)) return;
  const floor = FREE_EXPANSION_BYTES / MiB;
  throw tooLarge(`${what} to more than ${expansion} times its ${held} bytes, and past ${floor} MiB.`);
}
