import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import { FilePlus } from 'lucide-react';
import { type CSSProperties, useCallback, useMemo, useState } from 'react';
import { Link } from 'react-router';
import type { Results } from '../../protocol.ts';
import { sourceUrl, urlOf, useAddress } from '../data/address.ts';
import { useCall } from '../data/queries.ts';
import { formatCompact, formatCount, formatShare } from '../data/wording.ts';
import { Card } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/states.tsx';

const HEIGHT = 316;
const HEADER = 24;
/** Entries with less of the whole picture than this are drawn as one, apart from the largest few. */
const LEAST_SHARE = 0.003;
const ALWAYS_DRAWN = 8;
const HUES = [272, 195, 150, 80, 25, 325, 235, 115];

type Files = Results['tokens']['files'];

interface Tile {
  /** `rest` stands for the entries that are too many to draw. */
  kind: 'folder' | 'file' | 'rest';
  name: string;
  path: string;
  tokens: number;
  children?: Tile[];
}

/** The entries of `folder`, largest first, to `depth` levels. */
function tilesIn(files: Files, folder: string, depth: number, whole?: number): Tile[] {
  const prefix = folder && `${folder}/`;
  const inside = files.filter(({ path, tokens }) => tokens > 0 && path.startsWith(prefix));
  const total = whole ?? inside.reduce((sum, file) => sum + file.tokens, 0);
  const tiles = [...Map.groupBy(inside, ({ path }) => path.slice(prefix.length).split('/')[0] ?? '')]
    .map(([name, below]): Tile => {
      const [path, tokens] = [prefix + name, below.reduce((sum, file) => sum + file.tokens, 0)];
      if (below[0]?.path === path) return { kind: 'file', name, path, tokens };
      return {
        kind: 'folder',
        name: `${name}/`,
        path,
        tokens,
        children: depth > 1 ? tilesIn(below, path, depth - 1, total) : [],
      };
    })
    .sort((a, b) => b.tokens - a.tokens);
  const drawn = Math.max(ALWAYS_DRAWN, tiles.filter(({ tokens }) => tokens >= LEAST_SHARE * total).length);
  const rest = tiles.length > drawn + 1 ? tiles.splice(drawn) : [];
  const tokens = rest.reduce((sum, tile) => sum + tile.tokens, 0);
  return rest.length === 0
    ? tiles
    : [...tiles, { kind: 'rest', name: `${formatCount(rest.length)} more`, path: folder, tokens }];
}

/** A folder that holds only another folder is passed through. */
function rootOf(files: Files, folder: string): Tile {
  const children = tilesIn(files, folder, 2);
  const [only, second] = children;
  if (only?.kind === 'folder' && !second) return rootOf(files, only.path);
  return {
    kind: 'folder',
    name: '',
    path: folder,
    tokens: children.reduce((sum, tile) => sum + tile.tokens, 0),
    children,
  };
}

function destinationOf({ kind, path }: Tile): string {
  if (kind === 'rest') return urlOf('/sources', { filter: path && `${path}/` });
  return kind === 'folder' ? urlOf('/', { folder: path }) : sourceUrl(path);
}

function TileLink({ node, hue, total }: { node: HierarchyRectangularNode<Tile>; hue: number; total: number }) {
  const { data, x0, x1, y0, y1, children } = node;
  const [width, height] = [x1 - x0, y1 - y0];
  const hasRoom = width > 44 && height > 22;
  const subject = data.kind === 'rest' ? data.name : data.path;
  const label = `${subject}: ${formatCount(data.tokens)} tokens, ${formatShare(data.tokens, total)}`;
  const style: CSSProperties & { '--hue': number } = { left: x0, top: y0, width, height, '--hue': hue };
  if (width < 1 || height < 1) return null;
  return (
    <Link
      to={destinationOf(data)}
      className={children ? 'tile group' : `tile ${data.kind === 'rest' ? 'rest' : ''}`}
      style={style}
      title={label}
      aria-label={hasRoom ? undefined : label}
      tabIndex={hasRoom ? undefined : -1}
    >
      {hasRoom && <span className="clip">{data.name}</span>}
      {hasRoom && (children ? width > 110 : height > 40) && <small>{formatCompact(data.tokens)}</small>}
    </Link>
  );
}

function Treemap({ root }: { root: Tile }) {
  const [width, setWidth] = useState(0);
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const layout = treemap<Tile>()
    .tile(treemapSquarify.ratio(1.3))
    .size([width, HEIGHT])
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 4 : 2))
    .paddingOuter(({ depth }) => (depth === 0 ? 0 : 3))
    .paddingTop(({ depth }) => (depth === 0 ? 0 : HEADER));
  const groups = layout(hierarchy(root).sum(({ children, tokens }) => (children?.length ? 0 : tokens))).children ?? [];
  const folders = groups.filter(({ data }) => data.kind === 'folder');
  return (
    <div className="treemap" ref={measure} style={{ height: HEIGHT }}>
      {groups.flatMap((group) => {
        const hue = HUES[(group.data.kind === 'folder' ? folders.indexOf(group) : folders.length) % HUES.length] ?? 0;
        return group
          .descendants()
          .map((node) => <TileLink key={node.data.kind + node.data.path} node={node} hue={hue} total={root.tokens} />);
      })}
    </div>
  );
}

export function TokenMap({ build }: { build: string }) {
  const folder = useAddress().get('folder') ?? '';
  const query = useCall('tokens', { build });
  const root = useMemo(() => rootOf(query.data?.files ?? [], folder), [query.data, folder]);
  const steps = root.path.split('/').filter(Boolean);
  const trail = (
    <nav className="crumbs" aria-label="Folder shown">
      <Link to="/">All sources</Link>
      {steps.map((name, at) => {
        const path = steps.slice(0, at + 1).join('/');
        return (
          <Link key={path} to={urlOf('/', { folder: path })}>
            {name}
          </Link>
        );
      })}
    </nav>
  );
  const remark = <span className="muted small">Estimated. Table rows are queried, so they do not count.</span>;
  return (
    <Card title="Where the tokens are" aside={folder || root.path ? trail : remark}>
      <div className="padded">
        <Loaded query={query} doing="Counting tokens">
          {() =>
            root.tokens > 0 ? (
              <Treemap root={root} />
            ) : (
              <Empty icon={FilePlus} title="No text here yet">
                Put a document in the project's folder, and it appears here.
              </Empty>
            )
          }
        </Loaded>
      </div>
    </Card>
  );
}
