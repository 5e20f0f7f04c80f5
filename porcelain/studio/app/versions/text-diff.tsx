import { diffWordsWithSpace } from 'diff';
import { type ReactNode, useMemo } from 'react';
import { Link } from 'react-router';
import type { DiffLine, SectionDiff } from '../../protocol.ts';
import { citationUrl } from '../data/address.ts';
import { numbered } from '../parts/layout.tsx';

const MOST_EDITED_WORDS = 200;
/** Lines that have less than this in common were rewritten, and marking their words would be noise. */
const LEAST_SHARED = 0.4;
const SIGNS = { added: '+', removed: '−', same: '', gap: '⋯' };

function markedWords(before: string, after: string): [ReactNode, ReactNode] {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITED_WORDS }) ?? [];
  const shared = parts.reduce((sum, { added, removed, value }) => sum + (added || removed ? 0 : value.length), 0);
  if (shared < LEAST_SHARED * Math.min(before.length, after.length) || parts.length === 0) return [before, after];
  return [
    numbered(parts).map(({ item, at }) =>
      item.removed ? <del key={at}>{item.value}</del> : !item.added && item.value,
    ),
    numbered(parts).map(({ item, at }) =>
      item.added ? <ins key={at}>{item.value}</ins> : !item.removed && item.value,
    ),
  ];
}

/** Pairs each run of removed lines with the added lines after it, and marks the words that differ. */
function contentsOf(lines: DiffLine[]): ReactNode[] {
  const contents: ReactNode[] = lines.map(({ text }) => text);
  let unpaired: { at: number; text: string }[] = [];
  for (const [at, { kind, text }] of lines.entries()) {
    if (kind === 'removed') unpaired.push({ at, text });
    else if (kind !== 'added') unpaired = [];
    else {
      const old = unpaired.shift();
      if (old) [contents[old.at], contents[at]] = markedWords(old.text, text);
    }
  }
  return contents;
}

export function TextDiff({ section, path, build }: { section: SectionDiff; path: string; build: string | undefined }) {
  const { change, headingPath, place, chunk, lines } = section;
  const contents = useMemo(() => contentsOf(lines), [lines]);
  const title = [place, headingPath.join(' › ')].filter(Boolean).join(' · ') || 'Text';
  return (
    <div className="section-diff">
      <div className="section-head">
        <Link
          className="plain clip"
          to={citationUrl({ artifactId: path, relativePath: path, headingPath }, build, chunk)}
        >
          {title}
        </Link>
        {change !== 'changed' && <span>{change}</span>}
      </div>
      {numbered(lines).map(({ item: { kind, before, after }, at }) => (
        <div key={at} className="diff-line" data-kind={kind}>
          <span>{before}</span>
          <span>{after}</span>
          <span>{SIGNS[kind]}</span>
          <span>{contents[at]}</span>
        </div>
      ))}
    </div>
  );
}
