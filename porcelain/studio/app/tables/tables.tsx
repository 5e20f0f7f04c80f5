import { useQuery } from '@tanstack/react-query';
import { Search, Table2 } from 'lucide-react';
import { useState } from 'react';
import { Link, Navigate } from 'react-router';
import { areaOfRange, rangeOf } from '../../../../objects/cell-address.ts';
import type { DescribeTableResult, ListTablesResult } from '../../../../runtime/sdk/types.ts';
import { citationUrl, tableUrl, useAddress } from '../data/address.ts';
import { sdk } from '../data/client.ts';
import { useViewedBuild } from '../data/project.ts';
import { useCall, useTables } from '../data/queries.ts';
import { counted, formatCompact, formatCount } from '../data/wording.ts';
import { OtherBuildNotice } from '../parts/builds.tsx';
import { Pager, useFirst } from '../parts/controls.tsx';
import { Tabs } from '../parts/layout.tsx';
import { Citation, StandingBadges } from '../parts/sources.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Grid, pageSize } from './grid.tsx';
import { Schema } from './schema.tsx';
import { SqlConsole } from './sql-console.tsx';

function TableList({ tables }: Pick<ListTablesResult, 'tables'>) {
  const address = useAddress();
  const [filter, setFilter] = useState('');
  const matching = tables.filter(({ sqlName, artifactId }) =>
    `${sqlName} ${artifactId}`.toLowerCase().includes(filter),
  );
  const [shown, more] = useFirst(matching, 100);
  return (
    <div className="side">
      <label className="filter">
        <Search />
        <input
          type="search"
          aria-label="Filter the tables"
          placeholder={`Filter ${counted(tables.length, 'table')}`}
          onChange={({ target }) => setFilter(target.value.trim().toLowerCase())}
        />
      </label>
      <nav className="table-list" aria-label="Tables">
        {shown.map(({ sqlName, rowCount, artifactId }) => (
          <Link
            key={sqlName}
            className="entry"
            to={tableUrl(sqlName, { build: address.get('build'), view: address.get('view') })}
            aria-current={sqlName === address.rest ? 'page' : undefined}
          >
            <span className="row">
              <Table2 />
              <strong className="clip grow">{sqlName}</strong>
              <span className="small">{formatCompact(rowCount)}</span>
            </span>
            <span className="clip small">{artifactId}</span>
          </Link>
        ))}
        {more}
        {matching.length === 0 && <p className="padded muted">No name or path has that. Try fewer letters.</p>}
      </nav>
    </div>
  );
}

function Rows({ buildId: build, locator, columns, rowCount }: DescribeTableResult) {
  const address = useAddress();
  const limit = pageSize(columns.length);
  const offset = Math.max(0, Math.min(address.count('start') ?? 1, rowCount) - 1);
  const { relativePath: path, sheet, cellRange = '' } = locator;
  const area = areaOfRange(cellRange);
  const spanning = (first = 1, last = first) => ({
    ...locator,
    cellRange: area && rangeOf({ ...area, top: first - 1, bottom: last - 1 }),
  });
  const heads = columns.map(({ name, type, unit }) => ({
    name,
    detail: [type, unit].filter(Boolean).join(' '),
    isNumeric: type === 'integer' || type === 'real',
  }));
  return (
    <Loaded query={useCall('rows', { build, path, sheet, cellRange, offset, limit })} doing="Reading the rows">
      {({ rows }) => (
        <>
          <Grid
            key={rows[0]?.row}
            label="Rows"
            corner="Row"
            columns={heads}
            rows={rows.map(({ row, cells }) => ({
              cells,
              head: (
                <Link to={citationUrl(spanning(row), build)} tabIndex={-1}>
                  {formatCount(row)}
                </Link>
              ),
            }))}
          />
          <div className="pane-foot">
            <span className="clip grow">
              {rows.length > 0 && <Citation locator={spanning(rows[0]?.row, rows.at(-1)?.row)} build={build} />}
            </span>
            <Pager
              noun="rows"
              offset={offset}
              size={limit}
              total={rowCount}
              onMove={(to) => address.set({ start: to + 1 })}
            />
          </div>
        </>
      )}
    </Loaded>
  );
}

const VIEWS = [
  { name: undefined, label: 'Rows', View: Rows },
  { name: 'schema', label: 'Schema', View: Schema },
  { name: 'sql', label: 'SQL', View: SqlConsole },
] as const;

function TablePane({ build, name }: { build: string; name: string }) {
  const address = useAddress();
  const query = useQuery({
    queryKey: ['table', build, name],
    queryFn: () => sdk.describeTable({ build, table: name }),
  });
  const current = VIEWS.find((view) => view.name === address.get('view')) ?? VIEWS[0];
  const choices = VIEWS.map((view) => ({
    label: view.label,
    to: address.changed({ view: view.name }),
    isCurrent: view === current,
  }));
  return (
    <div className="pane">
      <Loaded query={query} doing="Reading the table">
        {(table) => (
          <>
            <header className="pane-head">
              <div className="grow">
                <div className="row">
                  <h1 className="clip">{table.sqlName}</h1>
                  <StandingBadges of={table} />
                </div>
                <p className="muted small clip">
                  {counted(table.rowCount, 'row')} and {counted(table.columns.length, 'column')} from{' '}
                  <Citation locator={table.locator} build={table.buildId} />
                </p>
              </div>
              <Tabs label="View" look="switch" choices={choices} />
            </header>
            <current.View {...table} />
          </>
        )}
      </Loaded>
    </div>
  );
}

export function Tables() {
  const build = useViewedBuild();
  const { rest: name, search } = useAddress();
  return (
    <>
      <OtherBuildNotice />
      <Loaded query={useTables(build)} doing="Listing the tables">
        {(tables) => {
          if (!tables[0]) {
            return (
              <Empty icon={Table2} title="This build has no tables">
                <h1 className="unseen">Tables</h1>
                Put a CSV, TSV or Excel file in the project's folder. It becomes a table that agents query with SQL.
              </Empty>
            );
          }
          if (!name) return <Navigate replace to={tableUrl(tables[0].sqlName) + search} />;
          return (
            <div className="panes">
              <TableList tables={tables} />
              <TablePane key={name} build={build} name={name} />
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
