import { encodeValue } from '../../objects/codec.ts';
import type { Reading } from '../../objects/kinds/artifact.ts';
import type { JsonMap } from '../../objects/kinds/fields.ts';
import { sha256 } from '../../objects/store/hash.ts';
import { type Format, versionOf } from './parsers/format.ts';

/** Raise it with any change to how parsed text becomes chunks and nodes. */
export const COMPILER_REVISION = 1;

export const parserVersion = (format: Format): string => `${COMPILER_REVISION}.${versionOf(format)}`;

/** How a file of `format` is read, given the `read` options of its rules. */
export function readingOf(format: Format, ruleOptions: JsonMap, keepOriginal: boolean): Reading {
  const options = Object.fromEntries(Object.entries(ruleOptions).filter(([key]) => format.options.includes(key)));
  return {
    name: format.name,
    version: parserVersion(format),
    options: keepOriginal ? { ...options, keepOriginal } : options,
  };
}

export const digestOf = (reading: Reading): string => sha256(encodeValue(reading));
