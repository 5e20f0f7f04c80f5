import { baseName } from '../../../objects/names.ts';
import { TRANSCRIPT_FORMAT } from '../transcripts/format.ts';
import { DOCUMENT_FORMATS } from './document-formats.ts';
import type { Format } from './format.ts';
import { TABLE_FORMATS } from './table-formats.ts';
import { TEXT_FORMATS } from './text-formats.ts';

export const FORMATS: Format[] = [...TEXT_FORMATS, ...DOCUMENT_FORMATS, ...TABLE_FORMATS];

const BY_EXTENSION = new Map(FORMATS.flatMap((format) => format.extensions.map((ending) => [ending, format] as const)));

export function formatOfPath(path: string): Format | undefined {
  const name = baseName(path);
  const dot = name.lastIndexOf('.');
  return BY_EXTENSION.get(dot <= 0 ? '' : name.slice(dot + 1).toLowerCase());
}

export const formatNamed = (name: string): Format | undefined =>
  [...FORMATS, TRANSCRIPT_FORMAT].find((format) => format.name === name);
