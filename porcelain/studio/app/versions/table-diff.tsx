import { Link } from 'react-router';
import { citationUrl } from '../data/address.ts';
import { counted } from '../data/wording.ts';
import { numbered, Scroller } from '../parts/layout.tsx';
import { ChangeMark, type FileChange, Replacement } from './change-list.tsx';

type TableChange = NonNullable<FileChange['tables']>[number];
type RowChange = TableChange['rows'][number];

const describeColumn = (column: TableChange['columns'][number]['before']) =>
  column && `${column.name} (${[column.type, column.unit].filter(Boolean).join(', ')})`;

function CellChange({ row: { change, key, cells }, column }: { row: RowChange; column: string }) {
  const cell = cells.find((each) => each.column === column);
  if (!cell) return <td>{key?.column === column && String(key.value ?? '')}</td>;
  if (change !== 'changed') return <td>{String(cell.after ?? cell.before ?? '')}</td>;
  return (
    <td>
      {cell.before !== cell.after && <Replacement before={cell.before ?? 'empty'} after={cell.after ?? 'empty'} />}
      {cell.formula && (
        <p className="mono small">
          <Replacement before={cell.formula.before} after={cell.formula.after} />
        </p>
      )}
    </td>
  );
}

/** Only the columns in which something changed, after the one that tells the rows apart. */
export function TableDiff({ table, path, build }: { table: TableChange; path: string; build: string }) {
  const { after, columns, counts, rows } = table;
  const keys = rows.flatMap(({ key }) => key?.column ?? []);
  const widest = rows.toSorted((a, b) => b.cells.length - a.cells.length);
  const names = [...new Set([...keys, ...widest.flatMap(({ cells }) => cells.map(({ column }) => column))])];
  const unlisted = counts.added + counts.changed + counts.removed - rows.length;
  const title = [after?.title ?? after?.sheet ?? 'Table', after?.cellRange].join(' · ');
  const locator = { artifactId: path, relativePath: path, sheet: after?.sheet, cellRange: after?.cellRange };
  return (
    <div className="section-diff">
      <div className="section-head">
        <Link className="plain clip" to={citationUrl(locator, build)}>
          {title}
        </Link>
      </div>
      {numbered(columns).map(({ item, at }) => (
        <div key={at} className="row column-change">
          <ChangeMark change={item.change} /> Column
          {item.before && item.after && describeColumn(item.before) !== describeColumn(item.after) ? (
            <Replacement before={describeColumn(item.before)} after={describeColumn(item.after)} />
          ) : (
            ` ${describeColumn(item.after ?? item.before)}`
          )}
          {item.moved && <span className="muted">moved</span>}
        </div>
      ))}
      {rows.length > 0 && (
        <Scroller label={`Changed rows of ${path}, ${title}`}>
          <table className="grid">
            <thead>
              <tr>
                <th>Row</th>
                {names.map((name) => (
                  <th key={name}>{name}</th>
                ))}
                <td className="filler" />
              </tr>
            </thead>
            <tbody>
              {numbered(rows).map(({ item: row, at }) => (
                <tr key={at} data-kind={row.change}>
                  <th scope="row">
                    <ChangeMark change={row.change} /> {row.row.after ?? row.row.before}
                  </th>
                  {names.map((name) => (
                    <CellChange key={name} row={row} column={name} />
                  ))}
                  <td className="filler" />
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      )}
      {unlisted > 0 && <p className="padded muted">And {counted(unlisted, 'more row')}.</p>}
    </div>
  );
}
