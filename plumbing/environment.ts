import { type Range, wholeNumber } from './command/input.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Settings of one machine. None of them reaches a build ID. */
export const VARIABLE_NAMES = [
  'LORE_DEV_PORT',
  'LORE_REVALIDATE_INTERVAL_MS',
  'LORE_LOCK_WAIT_MS',
  'LORE_SEMANTIC_THREADS',
] as const;
type VariableName = (typeof VARIABLE_NAMES)[number];

export const VARIABLES = {
  LORE_DEV_PORT: { setting: 'dev.port', fallback: 43110, max: 65535 },
  LORE_REVALIDATE_INTERVAL_MS: { setting: 'serve.revalidateIntervalMs', fallback: 5000 },
  LORE_LOCK_WAIT_MS: { setting: 'lock.waitMs', fallback: 30_000 },
  LORE_SEMANTIC_THREADS: { setting: 'model.threads', fallback: 0, max: 256 },
} satisfies Record<VariableName, Range & { setting: string; fallback: number }>;

/** Refuses an empty value, which is what a shell makes of a misspelt variable, instead of reading it as zero. */
export function readVariable(env: Environment, name: VariableName): number {
  const { fallback, setting: _, ...range } = VARIABLES[name];
  const text = env[name];
  return text === undefined ? fallback : wholeNumber(name, text, range);
}
