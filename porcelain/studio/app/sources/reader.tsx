import { useQuery } from '@tanstack/react-query';
import { FileQuestion } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { Link, useLocation } from 'react-router';
import { hasCode } from '../../../../objects/errors.ts';
import type { SourceDocument } from '../../protocol.ts';
import { useAddress } from '../data/address.ts';
import { sdk } from '../data/client.ts';
import { callQuery, queryClient } from '../data/queries.ts';
import { Pager } from '../parts/controls.tsx';
import { Scroller, Tabs } from '../parts/layout.tsx';
import { StandingBadges } from '../parts/sources.tsx';
import { Empty, Failure, Loading, Notice, Sentence } from '../parts/states.tsx';
import { Inspector } from './inspector.tsx';
import { locate } from './locate.ts';
import { Markdown } from './markdown.tsx';
import { Passage } from './passage.tsx';

const CHUNKS_PER_PART = 40;
const MOST_CELL_CHARACTERS = 20_000;
const WHOLE = { start: 0, end: Infinity };

/** The part of a document that a URL asks for, all from one build. `at` names a chunk, from 1, to scroll to. */
async function fetchReading(build: string, path: string, search: string) {
  const query = new URLSearchParams(search);
  const source = await queryClient.fetchQuery(callQuery('document', { build, path }));
  const target = locate(source.chunks, query);
  const asked = Number.parseInt(query.get('at') ?? '', 10) - 1;
  const focus = asked >= 0 ? Math.max(0, Math.min(asked, source.chunks.length - 1)) : undefined;
  const offset = Math.floor((focus ?? target?.chunks[0] ?? 0) / CHUNKS_PER_PART) * CHUNKS_PER_PART;
  const { chunks } = await queryClient.fetchQuery(callQuery('chunks', { build, path, offset, limit: CHUNKS_PER_PART }));

  // Rows of a table are in no chunk.
  const [cellRange, sheet] = [query.get('cells'), query.get('sheet') ?? undefined];
  const request = cellRange && { build, path, sheet, cellRange, maxCharacters: MOST_CELL_CHARACTERS };
  const rows =
    request && target?.chunks.length === 0 ? await sdk.readSource(request).catch(() => undefined) : undefined;
  return { build, search, source, target, focus, offset, chunks, rows };
}

type Reading = Awaited<ReturnType<typeof fetchReading>>;

const isMarkdown = ({ verbatim, mediaType }: SourceDocument) => !verbatim || /markdown|mdx/.test(mediaType);

function Text({ search, source, target, focus, offset, chunks, rows }: Reading) {
  const address = useAddress();
  const scroller = useRef<HTMLElement>(null);
  const visit = useLocation().key;
  const asText = !isMarkdown(source) || address.get('view') === 'text';

  // On each navigation, and never on a rebuild.
  useEffect(() => {
    const found = scroller.current?.querySelector(focus === undefined ? '[data-cited]' : `#chunk-${focus + 1}`);
    if (found) found.scrollIntoView();
    else scroller.current?.scrollTo(0, 0);
  }, [search, visit]);

  return (
    <Scroller label="Text" ref={scroller} className="reading">
      {source.warnings.map(({ code, message }) => (
        <Notice key={code + message} tone="warn">
          <Sentence>{message}</Sentence>
        </Notice>
      ))}
      {target?.chunks.length === 0 && !rows && (
        <Notice tone="warn">This build has no such passage. The history shows when the file changed.</Notice>
      )}
      {rows && (
        <div className="prose cited-rows">
          <div className="block" data-cited>
            <p className="h4">Cells {rows.locator.cellRange}</p>
            <Markdown text={rows.text} path={source.path} build={undefined} hasDataCells />
            {rows.truncated && <p className="muted">The range goes on. Tables has every row.</p>}
          </div>
        </div>
      )}
      {chunks.map((chunk, at) => {
        const [index, laid] = [offset + at, source.chunks[offset + at]];
        const cited = target?.chunks.includes(index) ? (target.lines ?? WHOLE) : undefined;
        const build = address.get('build');
        return laid && <Passage key={index} {...{ source, build, index, laid, chunk, asText, cited }} />;
      })}
      {chunks.length === 0 && <p className="muted">This file has no text, so nothing in it can be found.</p>}
    </Scroller>
  );
}

export function Reader({ build, path }: { build: string; path: string }) {
  const address = useAddress();
  const query = useQuery({
    queryKey: ['reading', build, path, address.search],
    queryFn: () => fetchReading(build, path, address.search),
  });
  if (!query.isSuccess) {
    return (
      <div className="pane padded">
        <h1 className="unseen">{path}</h1>
        {query.isPending && <Loading>Reading</Loading>}
        {hasCode(query.error, 'LORE_E_NOT_FOUND') ? (
          <Empty icon={FileQuestion} title={`This build has no file ${path}`}>
            Choose one from the tree, or see in <Link to="/versions">Versions</Link> when it was moved or removed.
          </Empty>
        ) : (
          query.error && <Failure error={query.error} retry={() => query.refetch()} />
        )}
      </div>
    );
  }

  const { source, offset } = query.data;
  const view = address.get('view');
  const views = [
    { label: 'Rendered', to: address.changed({ view: undefined }), isCurrent: view !== 'text' },
    { label: 'Text', to: address.changed({ view: 'text' }), isCurrent: view === 'text' },
  ];
  return (
    <>
      <div className="pane">
        <header className="pane-head">
          <div className="grow">
            <div className="row">
              <h1 className="clip">{source.title}</h1>
              <StandingBadges of={source} />
            </div>
            <p className="mono small muted clip">{source.path}</p>
          </div>
          {isMarkdown(source) && <Tabs label="View" look="switch" choices={views} />}
        </header>
        <Text {...query.data} />
        {source.chunks.length > CHUNKS_PER_PART && (
          <div className="pane-foot">
            <Pager
              noun="chunks"
              offset={offset}
              size={CHUNKS_PER_PART}
              total={source.chunks.length}
              onMove={(first) => address.set({ at: first + 1 })}
            />
          </div>
        )}
      </div>
      <Inspector build={query.data.build} source={source} />
    </>
  );
}
