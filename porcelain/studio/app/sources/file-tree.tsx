import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight, Search } from 'lucide-react';
import { type KeyboardEvent, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { sourceUrl, useAddress } from '../data/address.ts';
import { counted, formatCount } from '../data/wording.ts';
import { FileIcon } from '../parts/sources.tsx';
import { type Source, type TreeRow, treeRows } from './tree-rows.ts';

const ROW_HEIGHT = 28;
/** A project of up to this many files starts with every folder open. */
const FEW_FILES = 60;

/** A row has room for one remark, so this is the one that most affects what an agent gets. */
function remarkOn({ kind, status = 'active', modelWritten }: Source, isSuperseded: boolean): string | undefined {
  if (kind === 'skipped') return 'skipped';
  if (status !== 'active') return status;
  if (isSuperseded) return 'superseded';
  return modelWritten ? 'model-written' : undefined;
}

function RowContent({ path, name, source, files, isOpen, isSuperseded }: TreeRow & { isSuperseded: boolean }) {
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const isSkipped = source?.kind === 'skipped';
  return (
    <>
      {source ? <FileIcon path={path} isSkipped={isSkipped} /> : <Chevron className="muted" />}
      <span className="clip grow">{name}</span>
      <span className="muted small">{source ? remarkOn(source, isSuperseded) : formatCount(files)}</span>
    </>
  );
}

/** Draws only the rows in sight. The focus stays on the tree, which names the row that the keys act on. */
export function FileTree({ sources, current }: { sources: Source[]; current: string }) {
  const [address, navigate] = [useAddress(), useNavigate()];
  const [filter, setFilter] = useState(address.get('filter') ?? '');
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  const [cursor, setCursor] = useState(current);
  const scroller = useRef<HTMLDivElement>(null);

  const rows = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    const shown = sources.filter(({ path, title }) => `${path}\n${title ?? ''}`.toLowerCase().includes(wanted));
    const startsOpen = (folder: string) =>
      wanted !== '' || shown.length <= FEW_FILES || current.startsWith(`${folder}/`);
    return treeRows(shown, (folder) => toggled.get(folder) ?? startsOpen(folder));
  }, [sources, filter, toggled, current]);
  const superseded = useMemo(() => new Set(sources.flatMap(({ supersedes = [] }) => supersedes)), [sources]);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const indexOf = (path: string) => rows.findIndex((row) => row.path === path);
  const at = Math.max(0, indexOf(cursor));

  function moveTo(index: number) {
    const row = rows[index];
    if (!row) return;
    setCursor(row.path);
    virtualizer.scrollToIndex(index);
  }
  const reveal = useEffectEvent((path: string) => moveTo(indexOf(path)));
  useEffect(() => reveal(current), [current]);

  function choose({ path, source, isOpen }: TreeRow) {
    setCursor(path);
    // The folders that are open for the sake of the current file stay open when another is chosen.
    const kept = new Map([...toggled, ...rows.filter((row) => row.isOpen).map((row) => [row.path, true] as const)]);
    setToggled(source ? kept : kept.set(path, !isOpen));
    if (source) void navigate(sourceUrl(path, { build: address.get('build'), view: address.get('view') }));
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[at];
    if (!row) return;
    const action = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowRight: () => (row.isOpen ? moveTo(at + 1) : row.source || choose(row)),
      ArrowLeft: () => (row.isOpen ? choose(row) : moveTo(indexOf(row.path.slice(0, -row.name.length - 1)))),
      Enter: () => choose(row),
      ' ': () => choose(row),
    }[event.key];
    if (!action || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  const drawn = virtualizer.getVirtualItems();
  return (
    <>
      <label className="filter">
        <Search />
        <input
          type="search"
          aria-label="Filter the files"
          placeholder={`Filter ${counted(sources.length, 'file')}`}
          value={filter}
          onChange={({ target }) => {
            setFilter(target.value);
            setToggled(new Map());
          }}
        />
      </label>
      {rows.length === 0 && filter && <p className="padded muted">No path or title has that. Try fewer letters.</p>}
      <div
        ref={scroller}
        className="tree"
        role="tree"
        aria-label="Files"
        aria-activedescendant={drawn.some(({ index }) => index === at) ? `row-${at}` : undefined}
        tabIndex={0}
        hidden={rows.length === 0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {drawn.map(({ index, start }) => {
            const row = rows[index];
            return (
              row && (
                // biome-ignore lint/a11y: the tree holds the focus and takes the keys
                <div
                  key={row.path}
                  id={`row-${index}`}
                  role="treeitem"
                  title={row.path}
                  aria-level={row.level}
                  aria-posinset={row.position}
                  aria-setsize={row.siblings}
                  aria-expanded={row.source ? undefined : row.isOpen}
                  aria-selected={row.path === current}
                  data-cursor={index === at || undefined}
                  style={{ top: start, height: ROW_HEIGHT, paddingLeft: row.level * 14 - 6 }}
                  onClick={() => choose(row)}
                >
                  <RowContent {...row} isSuperseded={superseded.has(row.path)} />
                </div>
              )
            );
          })}
        </div>
      </div>
    </>
  );
}
