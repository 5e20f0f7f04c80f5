import type { Chunk, SpanKind } from '../../../../objects/kinds/chunk.ts';
import { estimateTokens } from '../../../../runtime/context/tokens.ts';
import type { LaidChunk, SourceDocument } from '../../protocol.ts';
import { counted } from '../data/wording.ts';
import { numbered } from '../parts/layout.tsx';
import type { Lines } from './locate.ts';
import { Markdown } from './markdown.tsx';

export interface PassageProps {
  source: SourceDocument;
  build: string | undefined;
  /** Its position in the document, from 0. */
  index: number;
  laid: LaidChunk;
  chunk: Chunk;
  asText: boolean;
  /** The lines that are cited, if any of this chunk is. */
  cited: Lines | undefined;
}

const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');
const overlaps = (cited: Lines | undefined, start: number, end: number) =>
  (cited && cited.start <= end && start <= cited.end) || undefined;

/** A long table or code block is cut between chunks, and then its parts are no Markdown. */
function standsAlone(kind: SpanKind, text: string): boolean {
  if (kind === 'table') return /^[\s>|:-]*-[\s|:-]*$/.test(text.split('\n', 2)[1] ?? '');
  return kind === 'code' ? /^\s*(?:```|~~~)/.test(text) : kind !== 'front-matter';
}

function Rendered({ source, build, laid, chunk, cited }: PassageProps) {
  const lines = linesOf(chunk.text);
  let next = 0;
  return numbered(chunk.spans).map(({ item: [kind, count], at }) => {
    const first = next;
    next = at === chunk.spans.length - 1 ? lines.length : first + count;
    const text = lines.slice(first, next).join('\n');
    return (
      <div key={at} className="block" data-cited={overlaps(cited, laid.line + first, laid.line + next - 1)}>
        {standsAlone(kind, text) ? (
          <Markdown text={text} path={source.path} build={build} definitions={source.definitions} />
        ) : (
          <pre>{text.trimEnd()}</pre>
        )}
      </div>
    );
  });
}

function AsText({ source, laid, chunk, cited }: PassageProps) {
  return numbered(linesOf(chunk.text)).map(({ item, at }) => (
    <div
      key={at}
      className="text-line"
      data-line={source.verbatim ? laid.line + at : undefined}
      data-cited={overlaps(cited, laid.line + at, laid.line + at)}
    >
      {item}
    </div>
  ));
}

function positionOf({ source, laid: { line, place }, chunk }: PassageProps): string | undefined {
  const last = line + linesOf(chunk.text).length - 1;
  if (source.verbatim) return last === line ? `line ${line}` : `lines ${line}–${last}`;
  const name = place?.number ?? place?.title;
  return [name !== undefined && `${place?.kind} ${name}`, place?.attributes?.cellRange, place?.attributes?.role]
    .filter(Boolean)
    .join(', ');
}

/** One chunk: the unit that is searched, ranked and quoted. */
export function Passage(props: PassageProps) {
  const { index, laid, chunk, asText } = props;
  const facts = [positionOf(props), counted(estimateTokens(chunk.text), 'token')].filter(Boolean);
  return (
    <div className="passage" id={`chunk-${index + 1}`}>
      <div className="boundary" title={`Chunk ${laid.id}`}>
        <span>Chunk {index + 1}</span>
        <span>{facts.join(' · ')}</span>
      </div>
      <div className={asText ? 'text' : 'prose'}>{asText ? <AsText {...props} /> : <Rendered {...props} />}</div>
    </div>
  );
}
