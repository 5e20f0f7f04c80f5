import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, Play, SearchX } from 'lucide-react';
import { type KeyboardEvent, type SubmitEvent, useState } from 'react';
import type { DescribeTableResult, QueryTableResult } from '../../../../runtime/sdk/types.ts';
import { csvOf } from '../../../../runtime/tables/csv-output.ts';
import { useAddress } from '../data/address.ts';
import { download, saveFile, sdk } from '../data/client.ts';
import { counted, formatCount } from '../data/wording.ts';
import { following, Pager } from '../parts/controls.tsx';
import { Citation } from '../parts/sources.tsx';
import { Empty, Failure, Loaded, Notice } from '../parts/states.tsx';
import { Grid, pageSize } from './grid.tsx';

/** The most that the API gives. */
const MOST_ROWS = 10_000;
/** Without it, Excel reads UTF-8 in a legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff';

function Result({ sql, result }: { sql: string; result: QueryTableResult }) {
  const { buildId: build, columns, rows, truncated, tables } = result;
  const [offset, setOffset] = useState(0);
  const size = pageSize(columns.length);
  const shown = rows.slice(offset, offset + size);
  const excel = useMutation({
    mutationFn: () => download('workbook', { build, sql, limit: MOST_ROWS }, 'result.xlsx'),
  });
  const downloads = {
    CSV: () => saveFile('result.csv', BYTE_ORDER_MARK + csvOf(result)),
    Excel: () => excel.mutate(),
    JSON: () => saveFile('result.json', `${JSON.stringify(result)}\n`),
  };
  return (
    <>
      {excel.error && <Failure error={excel.error} />}
      {truncated && (
        <Notice tone="warn">
          The query has more than these {counted(rows.length, 'row')}, and a download stops there too.{' '}
          <code>lore query --limit</code> gives more.
        </Notice>
      )}
      {rows.length === 0 ? (
        <Empty icon={SearchX} title="The query gives no rows">
          Loosen its conditions. Schema lists each column's common values.
        </Empty>
      ) : (
        <Grid
          key={offset}
          label="Result"
          corner="#"
          columns={columns.map((name, at) => ({ name, isNumeric: shown.some((row) => typeof row[at] === 'number') }))}
          rows={shown.map((cells, at) => ({ head: formatCount(offset + at + 1), cells }))}
        />
      )}
      <div className="pane-foot">
        {Object.entries(downloads).map(([format, save]) => (
          <button key={format} type="button" aria-label={`Download ${format}`} onClick={save}>
            <Download /> {format}
          </button>
        ))}
        <span className="row clip grow">
          {tables.map(({ sqlName, locator }) => (
            <Citation key={sqlName} locator={locator} build={build} />
          ))}
        </span>
        <Pager noun="rows" offset={offset} size={size} total={rows.length} onMove={setOffset} />
      </div>
    </>
  );
}

export function SqlConsole({ buildId: build, sqlName }: DescribeTableResult) {
  const address = useAddress();
  const sql = address.get('sql') ?? `SELECT *\nFROM "${sqlName}"\nLIMIT 100`;
  const query = useQuery({
    queryKey: ['query', build, sql],
    queryFn: async () => ({ sql, result: await sdk.queryTable({ build, sql, limit: MOST_ROWS }) }),
    gcTime: 0,
  });

  function run(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('sql'));
    if (typed === sql) void query.refetch();
    else address.set({ sql: typed });
  }
  function runOnShortcut(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) event.currentTarget.form?.requestSubmit();
  }
  return (
    <>
      <form className="console" onSubmit={run}>
        <textarea
          name="sql"
          aria-label="SQL"
          ref={following(sql)}
          rows={5}
          required
          spellCheck={false}
          onKeyDown={runOnShortcut}
        />
        <div className="row">
          <span className="grow muted small">One read-only SELECT, in SQLite's dialect. It may join any tables.</span>
          <kbd>{/Mac/.test(navigator.userAgent) ? '⌘' : 'Ctrl'} Enter</kbd>
          <button type="submit" className="primary">
            <Play /> Run
          </button>
        </div>
      </form>
      <Loaded query={query} doing="Running the query">
        {(answer) => <Result key={answer.sql + answer.result.buildId} {...answer} />}
      </Loaded>
    </>
  );
}
