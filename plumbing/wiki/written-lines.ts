import { normaliseText } from '../compiler/parsers/normalise-text.ts';
import { isGeneratedHeading } from './article.ts';
import { type Citation, type Confidence, type Line, opensFence, sealedLine } from './line.ts';
import { BadReply } from './model/endpoint.ts';

const MOST_CHARACTERS = 2000;
/** Models repeat the numbers and marks that they were shown. */
const ECHO = /^¶\d+ (?:\[(?:outdated|person)\] )?/;
/** A code span or an escape, which stay as they are, or else the start of a tag, a comment or an image. */
const MARKUP = /((?<!`)(`+)(?!`).*?(?<!`)\2(?!`)|\\.)|<(?=[a-z/!?])|(?<=!)\[/gi;

export interface Cited {
  sources: string[];
  confidence: Confidence;
}

export const citationsIn = ({ sources, confidence }: Cited): Citation[] =>
  [...new Set(sources)].map((chunk) => ({ chunk, confidence }));

/** One line without control characters. */
export const plainText = (text: string): string =>
  normaliseText(text)
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')
    .trim();

/** A model's content as sealed lines. HTML and images become text, so no reply can hide words, forge provenance or fetch. */
export function writtenLines(written: Cited & { content: string }): Line[] {
  const texts = written.content
    .split(/[\r\n]+/)
    .map((text) => plainText(text).replace(ECHO, ''))
    .filter(Boolean);
  if (texts.length === 0) throw new BadReply('a line has no content');
  return texts.map((text) => {
    if (text.length > MOST_CHARACTERS) throw new BadReply(`a line is longer than ${MOST_CHARACTERS} characters`);
    if (opensFence(text)) throw new BadReply('content holds a code block, and may hold only inline code');
    if (isGeneratedHeading(text)) throw new BadReply('the Related and References sections are generated');
    return sealedLine(
      text.replace(MARKUP, (mark, kept) => kept ?? `\\${mark}`),
      citationsIn(written),
    );
  });
}
