import { ChevronRight, Equal } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { BuildDiff } from '../../../../runtime/contracts/diff.ts';
import { useAddress } from '../data/address.ts';
import { useCall } from '../data/queries.ts';
import { counted, formatCount } from '../data/wording.ts';
import { useFirst } from '../parts/controls.tsx';
import { Badge, Card, numbered } from '../parts/layout.tsx';
import { Empty, Loaded, Notice } from '../parts/states.tsx';
import { ChangeMark, type FileChange, FileTally, otherChanges, Replacement, summaryOf } from './change-list.tsx';
import { TableDiff } from './table-diff.tsx';
import { TextDiff } from './text-diff.tsx';
import { useChanges } from './use-changes.ts';

/** This many files start open. The others are fetched when they are opened. */
const OPEN_FILES = 6;

export interface Pair {
  from: string | undefined;
  to: string;
}

function FileDetail({ from, to, file }: Pair & { file: FileChange }) {
  const { path, previousPath } = file;
  return (
    <Loaded query={useCall('fileChanges', { from, to, path, previousPath })} doing="Comparing">
      {({ sections, omittedLines, tables = [] }) => {
        const changedTables = tables.filter(({ change }) => change === 'changed');
        const texts = numbered(sections).map(({ item, at }) => {
          const [own, build] = item.change === 'removed' ? [previousPath ?? path, from] : [path, to];
          return <TextDiff key={at} section={item} path={own} build={build} />;
        });
        return (
          <>
            {numbered(changedTables).map(({ item, at }) => (
              <TableDiff key={at} table={item} path={path} build={to} />
            ))}
            {changedTables.length > 0 && texts.length > 0 ? (
              <details className="aside-text">
                <summary>The text that describes the tables changed too</summary>
                {texts}
              </details>
            ) : (
              texts
            )}
            {omittedLines > 0 && (
              <p className="padded muted">
                {counted(omittedLines, 'more line')}. <code>lore diff --patch</code> prints them all.
              </p>
            )}
            {texts.length + changedTables.length === 0 && (
              <p className="padded muted">
                {file.skipped ? `It is skipped (${file.skipped}).` : 'Its text is the same.'}
              </p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function FileCard({ file, startsOpen, ...pair }: Pair & { file: FileChange; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details className="card file" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight />
        <ChangeMark change={file.change} />
        <span className="clip grow mono">
          {file.previousPath && <span className="muted">{file.previousPath} → </span>}
          {file.path}
        </span>
        {file.skipped && <Badge tone="warn">skipped</Badge>}
        <FileTally {...file} />
      </summary>
      {isOpen && <FileDetail {...pair} file={file} />}
    </details>
  );
}

function ChangesOf({ diff, ...pair }: Pair & { diff: BuildDiff }) {
  const address = useAddress();
  const only = address.get('path');
  const files = diff.files.filter(({ path }) => !only || path === only);
  const others = otherChanges(diff).filter(({ subject }) => !only || subject === only);
  const [shownFiles, moreFiles] = useFirst(files, 50);
  const [shownOthers, moreOthers] = useFirst(others, 10);
  const opened = new Set(
    files.filter(({ change }) => change === 'changed' || files.length <= OPEN_FILES).slice(0, OPEN_FILES),
  );

  if (pair.from === pair.to) {
    return (
      <Empty icon={Equal} title="This is one build">
        Choose another under From or To.
      </Empty>
    );
  }
  return (
    <>
      <p>
        <strong>{summaryOf(diff)}.</strong>{' '}
        <span className="muted">{pair.from && `${formatCount(diff.unchangedFiles)} unchanged.`}</span>
      </p>
      {only && (
        <Notice action={<Link to={address.changed({ path: undefined })}>Show all</Link>}>Only {only} is shown.</Notice>
      )}
      {others.length > 0 && (
        <Card title="Rules and settings">
          <ul className="rows">
            {numbered(shownOthers).map(({ item: { subject, field, before, after }, at }) => (
              <li key={at} className="rule">
                <span>
                  <span className="mono">{subject}</span> <span className="muted">{field}</span>
                </span>
                <Replacement before={before} after={after} />
              </li>
            ))}
          </ul>
          {moreOthers}
        </Card>
      )}
      {shownFiles.map((file) => (
        <FileCard key={file.path} {...pair} file={file} startsOpen={opened.has(file)} />
      ))}
      {moreFiles}
    </>
  );
}

export const Changes = ({ from, to }: Pair) => (
  <Loaded query={useChanges(from, to)} doing="Comparing the builds">
    {(diff) => <ChangesOf from={from} to={to} diff={diff} />}
  </Loaded>
);
