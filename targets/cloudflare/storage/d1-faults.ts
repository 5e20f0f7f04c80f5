/** D1 reports its own faults as it reports a bad query, so only the words tell them apart. */
const FAULTS = [
  ['allowance', /daily row (?:read|write) limit|maximum DB size|account storage limit/i],
  ['overrun', /exceeded its (?:CPU time|memory) limit/i],
  ['passing', /overloaded|network connection lost|reset because|object to be reset|transient|replica disconnected/i],
] as const;

export type D1Fault = (typeof FAULTS)[number][0];

/** Nothing for an error of SQLite's, whose words may be a user's. */
export function d1FaultIn(message: string): D1Fault | undefined {
  if (/SQLITE_(?!FULL)/.test(message)) return undefined;
  return FAULTS.find(([, words]) => words.test(message))?.[0];
}

export const D1_REMEDIES: Record<D1Fault, string> = {
  allowance: 'Move to the Workers Paid plan, or free room with `lore prune --target`. Daily limits end at 00:00 UTC.',
  overrun: 'Try again when the database is less busy.',
  passing: 'Try again in a moment.',
};
