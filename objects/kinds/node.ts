import * as z from 'zod/mini';
import { count, jsonMap, linkTo } from './fields.ts';

/** Kinds of node that stand for a place which a reader can find in the original file. */
export const PLACE_KINDS = ['page', 'slide', 'cell', 'sheet', 'turn'] as const;
export type PlaceKind = (typeof PLACE_KINDS)[number];

/** `lines` counts the line feeds in the part's text, so positions follow from the parts before it. */
const partSchema = z.union([
  z.strictObject({ chunk: linkTo('chunk'), lines: count }),
  z.strictObject({ node: linkTo('node'), lines: count }),
]);

/** Structure over chunks. A `group` only splits a long list of parts, and means nothing to a reader. */
export const nodeSchema = z.strictObject({
  type: z.literal('node'),
  kind: z.enum(['document', 'section', 'group', ...PLACE_KINDS]),
  title: z.optional(z.string()),
  /** A section's heading level, from 1. */
  depth: z.optional(count),
  /** A place's number as its reader counts, from 1. */
  number: z.optional(count),
  attributes: z.optional(jsonMap),
  parts: z.array(partSchema),
});

export type Part = z.infer<typeof partSchema>;
export type Node = z.infer<typeof nodeSchema>;
export type Place = Pick<Node, 'title' | 'number' | 'attributes'> & { kind: PlaceKind };
