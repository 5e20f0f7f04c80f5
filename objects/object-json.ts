import { BareLink, ID_PATTERN } from './link.ts';

const toBase64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
const fromBase64 = (text: string): Uint8Array => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** An object as plain JSON: a link is `{"/":"<id>"}`, and bytes are `{"/":{"bytes":"<base64>"}}`. */
export function toJsonValue(value: unknown): unknown {
  if (value instanceof BareLink) return value.toJSON();
  if (value instanceof Uint8Array) return { '/': { bytes: toBase64(value) } };
  if (Array.isArray(value)) return value.map(toJsonValue);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJsonValue(item)]));
}

/** The inverse of `toJsonValue`, from text. */
export const parseObjectJson = (text: string): unknown =>
  JSON.parse(text, (_, value: unknown) => {
    if (typeof value !== 'object' || value === null || !('/' in value) || Object.keys(value).length > 1) return value;
    const inner = value['/'];
    if (typeof inner === 'string' && ID_PATTERN.test(inner)) return new BareLink(inner);
    const bytes = typeof inner === 'object' && inner !== null && 'bytes' in inner ? inner.bytes : undefined;
    return typeof bytes === 'string' ? fromBase64(bytes) : value;
  });
