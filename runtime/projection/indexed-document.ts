import { type ChunkAt, readLayout } from '../../objects/document.ts';
import type { Artifact } from '../../objects/kinds/artifact.ts';
import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import { type Analysed, analyse } from '../text/analyser.ts';

/** Everything in a passage's rows follows from these. */
export interface PassageKey {
  chunk: string;
  /** JSON, as are `place` and `frontMatter`. */
  headingPath: string;
  place: string | null;
}

export interface IndexedPassage extends PassageKey {
  lines: number;
  /** Absent for a passage that the projection holds already. */
  text?: Analysed & { heading: string };
}

/** What a projection holds of one artifact, wherever it lies. It survives a structured clone. */
export interface IndexedDocument {
  artifact: string;
  title: string | null;
  mediaType: string;
  format: string;
  verbatim: boolean;
  frontMatter: string | null;
  passages: IndexedPassage[];
  /** The IDs of its tables. */
  tables: string[];
}

/** Keeps a row within what D1 stores. Fields past it cannot be filtered on, and are still text to search. */
const MAX_FIELD_LENGTH = 10_000;

function filterableFields({ frontMatter }: Artifact): string | null {
  if (!frontMatter) return null;
  const fields = Object.entries(frontMatter).filter(([, value]) => JSON.stringify(value).length <= MAX_FIELD_LENGTH);
  return JSON.stringify(Object.fromEntries(fields));
}

/** The terms of a title, a path or headings, where order matters less than that every part is found. */
export function termsOfLabel(label: string): string {
  const { terms, extras } = analyse(label);
  return extras === '' ? terms : `${terms} ${extras}`;
}

async function analysePassage(objects: Objects, { chunk, headingPath, place }: ChunkAt) {
  const heading = termsOfLabel([...headingPath, place?.kind === 'sheet' ? (place.title ?? '') : ''].join('\n'));
  return { heading, ...analyse((await objects.read(chunk)).text) };
}

/** Reads and analyses the text of each passage, except those for which `isHeld` answers true. */
export async function indexDocument(
  objects: Objects,
  link: Link<'artifact'>,
  isHeld: (passage: IndexedPassage) => boolean = () => false,
): Promise<IndexedDocument> {
  const artifact = await objects.read(link);
  const passages: IndexedPassage[] = [];
  for (const at of (await readLayout(objects, artifact)).chunks) {
    const passage: IndexedPassage = {
      chunk: at.chunk.id,
      headingPath: JSON.stringify(at.headingPath),
      place: at.place ? JSON.stringify(at.place) : null,
      lines: at.lines,
    };
    if (!isHeld(passage)) passage.text = await analysePassage(objects, at);
    passages.push(passage);
  }
  return {
    artifact: link.id,
    title: artifact.title ?? null,
    mediaType: artifact.mediaType,
    format: artifact.parser.name,
    verbatim: artifact.verbatim,
    frontMatter: filterableFields(artifact),
    passages,
    tables: artifact.tables.map(({ id }) => id),
  };
}
