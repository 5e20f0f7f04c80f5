import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';

/** `12-30`, `12` or `12-`. */
function lineRange(text: string): unknown {
  const [, start, dash, end] = /^(\d+)(-(\d*))?$/.exec(text) ?? [];
  if (start === undefined) {
    throw new LoreError('LORE_E_INVALID_ARGUMENT', `${text} is not a range of lines.`, 'Write it as 12-30, 12 or 12-.');
  }
  return { start: Number(start), ...(end !== '' && { end: Number(dash ? end : start) }) };
}

function typed(name: string, field: unknown, text: string): unknown {
  const schema = field instanceof z.ZodMiniOptional ? field.def.innerType : field;
  if (name === 'lines' && schema) return lineRange(text);
  if (schema instanceof z.ZodMiniNumber && /^-?\d+$/.test(text)) return Number(text);
  if (schema instanceof z.ZodMiniBoolean && /^(?:true|false|)$/.test(text)) return text !== 'false';
  return text;
}

/** A request from a query string. A repeated name gives a list. What fits no field stays, for the check to name. */
export function requestFromQuery(schema: z.ZodMiniObject, query: URLSearchParams): Record<string, unknown> {
  return Object.fromEntries(
    [...new Set(query.keys())].map((name) => {
      const values = query.getAll(name).map((text) => typed(name, schema.shape[name], text));
      return [name, values.length === 1 ? values[0] : values];
    }),
  );
}
