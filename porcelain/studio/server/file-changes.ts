import { readLayout, textOfChunks } from '../../../objects/document.ts';
import type { Link } from '../../../objects/link.ts';
import { normalisePath } from '../../../objects/names.ts';
import type { Objects } from '../../../objects/reader.ts';
import { findEntry } from '../../../objects/tree-walk.ts';
import { diffBuilds } from '../../../runtime/diff/diff-builds.ts';
import { unifiedHunks } from '../../../runtime/diff/patch.ts';
import { type Stretch, sameStretch, stretchesOf } from '../../../runtime/diff/sections.ts';
import type { DiffLine, RequestOf, Results, SectionDiff } from '../protocol.ts';

const MOST_LINES = 2000;
const MOST_ROWS = 200;

async function sideOf(objects: Objects, build: Link<'build'> | undefined, path: string) {
  const entry = build && (await findEntry(objects, (await objects.read(build)).tree, path));
  const artifact = entry && 'artifact' in entry ? await objects.read(entry.artifact) : undefined;
  const stretches = artifact ? stretchesOf(await readLayout(objects, artifact)) : new Map<string, Stretch>();
  return { stretches, verbatim: artifact?.verbatim ?? true };
}

/** Without the blank lines that end it, which belong to no change. */
async function textOf(objects: Objects, stretch: Stretch | undefined): Promise<string> {
  const text = (await textOfChunks(objects, stretch?.chunks ?? [])).trimEnd();
  return text && `${text}\n`;
}

const linesAbove = (stretch: Stretch | undefined): number => (stretch?.chunks[0]?.line ?? 1) - 1;

function linesOf(hunks: string, was: Stretch | undefined, is: Stretch | undefined): DiffLine[] {
  const lines: DiffLine[] = [];
  let [before, after] = [0, 0];
  for (const line of hunks.split('\n')) {
    const [text, header] = [line.slice(1), /^@@ -(\d+),\d+ \+(\d+),/.exec(line)];
    if (header) {
      [before, after] = [linesAbove(was) + Number(header[1]), linesAbove(is) + Number(header[2])];
      if (lines.length > 0) lines.push({ kind: 'gap', text: '' });
    } else if (line.startsWith('-')) lines.push({ kind: 'removed', text, before: before++ });
    else if (line.startsWith('+')) lines.push({ kind: 'added', text, after: after++ });
    else if (line.startsWith(' ')) lines.push({ kind: 'same', text, before: before++, after: after++ });
  }
  return lines;
}

/** How one file differs: its text section by section, and its tables cell by cell. */
export async function diffFile(
  objects: Objects,
  from: Link<'build'> | undefined,
  to: Link<'build'>,
  request: RequestOf<'fileChanges'>,
): Promise<Results['fileChanges']> {
  const [path, oldPath] = [normalisePath(request.path), normalisePath(request.previousPath ?? request.path)];
  const [old, fresh] = [await sideOf(objects, from, oldPath), await sideOf(objects, to, path)];
  const sections: SectionDiff[] = [];
  let [room, omittedLines] = [MOST_LINES, 0];
  for (const [key, { headingPath, place }] of new Map([...fresh.stretches, ...old.stretches])) {
    const [was, is] = [old.stretches.get(key), fresh.stretches.get(key)];
    if (was && is && (await sameStretch(objects, was, is))) continue;
    const all = linesOf(unifiedHunks(await textOf(objects, was), await textOf(objects, is)), was, is);
    const shown = all.slice(0, room);
    room -= shown.length;
    omittedLines += all.length - shown.length;
    if (shown.length === 0) continue;
    sections.push({
      change: was && is ? 'changed' : is ? 'added' : 'removed',
      headingPath,
      ...(place && { place }),
      chunk: (is ?? was)?.chunks[0]?.chunk.id,
      lines: old.verbatim && fresh.verbatim ? shown : shown.map(({ kind, text }) => ({ kind, text })),
    });
  }
  const { files } = await diffBuilds(objects, from, to, { paths: [path, oldPath], rows: MOST_ROWS });
  return { sections, omittedLines, tables: files.find((file) => file.path === path)?.tables };
}
