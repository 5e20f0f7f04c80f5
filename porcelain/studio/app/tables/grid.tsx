import type { ReactNode } from 'react';
import type { Cell } from '../../../../objects/kinds/table.ts';
import { numbered, Scroller } from '../parts/layout.tsx';

const ROWS_PER_PAGE = 100;
/** A page of a very wide table has fewer rows. */
const MOST_CELLS = 6000;
const MOST_CHARACTERS = 300;

export const pageSize = (columns: number): number =>
  Math.max(5, Math.min(ROWS_PER_PAGE, Math.floor(MOST_CELLS / Math.max(1, columns))));

interface GridProps {
  label: string;
  /** Over the first column, which numbers the rows. */
  corner: string;
  columns: { name: string; detail?: string; isNumeric: boolean }[];
  rows: { head: ReactNode; cells: Cell[] }[];
}

export function Grid({ label, corner, columns, rows }: GridProps) {
  const alignment = (at: number) => (columns[at]?.isNumeric ? 'numeric' : undefined);
  return (
    <Scroller label={label}>
      <table className="grid">
        <thead>
          <tr>
            <th>{corner}</th>
            {numbered(columns).map(({ item: { name, detail }, at }) => (
              <th key={at} className={alignment(at)}>
                {name} <span className="muted small">{detail}</span>
              </th>
            ))}
            <td className="filler" />
          </tr>
        </thead>
        <tbody>
          {numbered(rows).map(({ item: { head, cells }, at }) => (
            <tr key={at}>
              <th scope="row">{head}</th>
              {numbered(cells).map(({ item, at }) => {
                const text = String(item);
                return (
                  <td key={at} className={alignment(at)} title={text.length > 40 ? text : undefined}>
                    {item === null ? <i className="muted">null</i> : text.slice(0, MOST_CHARACTERS)}
                  </td>
                );
              })}
              <td className="filler" />
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
