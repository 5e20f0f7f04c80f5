import * as z from 'zod/mini';
import { BareLink, ID_PATTERN, type Kind, Link } from '../link.ts';

/** A link that must lead to an object of `kind`. */
export const linkTo = <K extends Kind>(kind: K) =>
  z.pipe(
    z.instanceof(BareLink),
    z.transform((link) => new Link(kind, link.id)),
  );

export const count = z.int().check(z.nonnegative());
export const sha256Hex = z.string().check(z.regex(ID_PATTERN));

export type Json = null | boolean | number | string | Json[] | JsonMap;
export type JsonMap = { [key: string]: Json };

const MAX_JSON_DEPTH = 32;

function isJson(value: unknown, depth: number): boolean {
  if (typeof value !== 'object') return ['string', 'number', 'boolean'].includes(typeof value);
  if (value === null) return true;
  const plain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return plain && depth < MAX_JSON_DEPTH && Object.values(value).every((item) => isJson(item, depth + 1));
}

export const isJsonMap = (value: unknown): value is JsonMap =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && isJson(value, 0);

/** Free-form data, such as front matter. It holds no links and no bytes. */
export const jsonMap = z.custom<JsonMap>(isJsonMap, 'expected a map of plain data');
