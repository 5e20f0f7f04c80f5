import type { BuildDiff } from '../../../../runtime/contracts/diff.ts';
import { counted, formatCount, formatValue } from '../data/wording.ts';
import { useFirst } from '../parts/controls.tsx';
import { numbered } from '../parts/layout.tsx';
import { valueChanges } from './setting-changes.ts';

export type FileChange = BuildDiff['files'][number];

const MARKS = {
  added: ['A', 'good'],
  changed: ['M', 'warn'],
  removed: ['D', 'bad'],
  renamed: ['R', 'accent'],
} as const;

export function ChangeMark({ change }: Pick<FileChange, 'change'>) {
  const [letter, tone] = MARKS[change];
  return (
    <span className="mark" data-tone={tone} role="img" aria-label={change} title={change}>
      {letter}
    </span>
  );
}

function Tally({ added, changed, removed, noun }: FileChange['chunks'] & { noun: string }) {
  if (added + changed + removed === 0) return null;
  return (
    <span className="tally" title={`${noun}: ${added} added, ${changed} changed, ${removed} removed`}>
      {added > 0 && <span data-tone="good">+{formatCount(added)}</span>}
      {changed > 0 && <span data-tone="warn">~{formatCount(changed)}</span>}
      {removed > 0 && <span data-tone="bad">−{formatCount(removed)}</span>}
      <span className="muted">{added + changed + removed === 1 ? noun.slice(0, -1) : noun}</span>
    </span>
  );
}

/** Rows, for a file whose tables changed, and otherwise chunks. */
export function FileTally({ chunks, tables = [] }: FileChange) {
  const total = (field: keyof typeof chunks) => tables.reduce((sum, { counts }) => sum + counts[field], 0);
  const rows = { added: total('added'), changed: total('changed'), removed: total('removed') };
  return rows.added + rows.changed + rows.removed > 0 ? (
    <Tally {...rows} noun="rows" />
  ) : (
    <Tally {...chunks} noun="chunks" />
  );
}

/** Every change that is not to a file's content. */
export function otherChanges({ rules, settings, capabilities, from }: BuildDiff) {
  const capability = (before: string, after: string) => (subject: string) => ({ subject, field: '', before, after });
  return [
    ...rules.map(({ path, ...change }) => ({ subject: path, ...change })),
    ...settings.flatMap(({ name, before, after }) =>
      valueChanges(before, after).map((change) => ({ subject: name, ...change })),
    ),
    ...(from ? capabilities.added : []).map(capability('off', 'on')),
    ...capabilities.removed.map(capability('on', 'off')),
  ];
}

export const Replacement = ({ before, after }: { before: unknown; after: unknown }) => (
  <span className="replacement">
    <del>{formatValue(before)}</del> <span aria-hidden>→</span> <ins>{formatValue(after)}</ins>
  </span>
);

export function summaryOf(diff: BuildDiff): string {
  const parts = [...Map.groupBy(diff.files, ({ change }) => change)].map(
    ([change, files]) => `${counted(files.length, 'file')} ${change}`,
  );
  const others = otherChanges(diff).length;
  if (others > 0) parts.push(`${counted(others, 'rule or setting', 'rules or settings')} changed`);
  return parts.join(', ') || 'No file or rule differs';
}

/** A plan: one line for each thing that would change. */
export function ChangeList({ diff, step = 8 }: { diff: BuildDiff; step?: number }) {
  const lines = [
    ...diff.files.map((file) => (
      <>
        <ChangeMark change={file.change} />
        <span className="clip grow mono" title={file.path}>
          {file.previousPath && `${file.previousPath} → `}
          {file.path}
        </span>
        <FileTally {...file} />
      </>
    )),
    ...otherChanges(diff).map(({ subject, field, before, after }) => (
      <>
        <ChangeMark change="changed" />
        <span className="clip grow">
          <span className="mono">{subject}</span> {field} <Replacement before={before} after={after} />
        </span>
      </>
    )),
  ];
  const [shown, more] = useFirst(lines, step);
  return (
    <div className="change-list">
      <strong>{summaryOf(diff)}</strong>
      {numbered(shown).map(({ item, at }) => (
        <div key={at} className="row">
          {item}
        </div>
      ))}
      {more}
    </div>
  );
}
