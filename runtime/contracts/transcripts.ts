import * as z from 'zod/mini';
import { parseTime } from '../transcripts/time.ts';
import { ROLES } from '../transcripts/turn.ts';
import { described, positive } from './common.ts';

const time = () =>
  z.string().check(z.refine((text) => !!parseTime(text), 'must be like 2026-03-04 or 2026-03-04T09:30+01:00'));

/** With any of these, only the turns of conversations answer. */
export const turnFilterFields = {
  roles: z.optional(described(z.array(z.enum(ROLES)), 'Only conversation turns by these.')),
  since: z.optional(described(time(), 'Only turns from this ISO day (UTC) or time on.')),
  until: z.optional(described(time(), 'Only turns up to and including this day or time.')),
  touched: z.optional(
    described(
      z.array(z.string().check(z.minLength(1), z.maxLength(1000))).check(z.maxLength(50)),
      'Only turns that read or edited these files, folders or globs.',
    ),
  ),
};

type TurnFilters = z.infer<z.ZodMiniObject<typeof turnFilterFields>>;

export const hasTurnFilter = ({ roles = [], since, until, touched = [] }: TurnFilters): boolean =>
  roles.length > 0 || touched.length > 0 || since !== undefined || until !== undefined;

export const turnFactsSchema = z.object({
  number: positive,
  role: z.enum(ROLES),
  time: z.optional(z.string()),
  read: z.optional(z.array(z.string())),
  edited: z.optional(z.array(z.string())),
});

export type TurnFacts = z.infer<typeof turnFactsSchema>;
