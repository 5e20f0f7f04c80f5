import type { Build } from '../../objects/kinds/build.ts';
import type { Json } from '../../objects/kinds/fields.ts';
import type { Place } from '../../objects/kinds/node.ts';
import type { TurnFacts } from '../contracts/transcripts.ts';

export const TRANSCRIPT_PARSER = 'transcript';

/** A `summary` is what an agent writes of the conversation so far when its context is full. */
export const ROLES = ['user', 'assistant', 'tool', 'summary'] as const;
export type Role = (typeof ROLES)[number];

export const transcriptCount = ({ parsers }: Build): number =>
  parsers.reduce((sum, { name, files }) => sum + (name === TRANSCRIPT_PARSER ? files : 0), 0);

export const pathsIn = (value: Json | undefined): string[] =>
  Array.isArray(value) ? value.filter((path) => typeof path === 'string') : [];

/** What a node says of its turn, if it is one. */
export function factsOfTurn(place: Place | undefined): TurnFacts | undefined {
  if (place?.kind !== 'turn' || place.number === undefined) return undefined;
  const { role: written, time, read, edited } = place.attributes ?? {};
  const role = ROLES.find((known) => known === written);
  return (
    role && {
      number: place.number,
      role,
      ...(typeof time === 'string' && { time }),
      ...(read !== undefined && { read: pathsIn(read) }),
      ...(edited !== undefined && { edited: pathsIn(edited) }),
    }
  );
}
