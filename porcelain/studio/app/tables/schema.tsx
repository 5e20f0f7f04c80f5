import type { DescribeTableResult } from '../../../../runtime/sdk/types.ts';
import { counted, formatCount, formatShare } from '../data/wording.ts';
import { Badge, Bar, numbered, Scroller } from '../parts/layout.tsx';
import { Notice, Sentence } from '../parts/states.tsx';

const HEADS = ['Source', 'Column', 'Type', 'Filled', 'Distinct', 'Least', 'Greatest', 'Most common'];
const COMMON_SHOWN = 3;

function Column({ column, rowCount }: { column: DescribeTableResult['columns'][number]; rowCount: number }) {
  const { name, type, unit, sourceColumn, formula, statistics } = column;
  const { nulls, distinct, min = '', max = '', common = [], formulas } = statistics;
  const segments = [
    { name: 'Filled', size: rowCount - nulls, colour: '--series-1' },
    { name: 'Empty', size: nulls, colour: '--track' },
  ];
  return (
    <tr>
      <th scope="row">{sourceColumn}</th>
      <td>
        <strong>{name}</strong>
        {formulas !== undefined && (
          <p className="muted small">
            {counted(formulas, 'formula')} <span className="mono">{formula?.text}</span>
          </p>
        )}
      </td>
      <td>
        <Badge>{[type, unit].filter(Boolean).join(' ')}</Badge>
      </td>
      <td title={`${formatCount(nulls)} empty`}>
        <div className="row">
          <Bar segments={segments} /> {formatShare(rowCount - nulls, rowCount)}
        </div>
      </td>
      <td className="numeric">{distinct === undefined ? 'over 1,000' : formatCount(distinct)}</td>
      <td title={String(min)}>{String(min)}</td>
      <td title={String(max)}>{String(max)}</td>
      <td className="filler">
        {numbered(common.slice(0, COMMON_SHOWN)).map(({ item: { value, count }, at }) => (
          <span key={at} className="part">
            {String(value)} <b>{formatCount(count)}</b>
          </span>
        ))}
      </td>
    </tr>
  );
}

export const Schema = ({ columns, rowCount, warnings }: DescribeTableResult) => (
  <Scroller label="Columns">
    <table className="grid schema">
      <thead>
        <tr>
          {HEADS.map((head) => (
            <th key={head} className={head === 'Distinct' ? 'numeric' : undefined}>
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {columns.map((column) => (
          <Column key={column.name} column={column} rowCount={rowCount} />
        ))}
      </tbody>
    </table>
    <div className="padded stack tight">
      {numbered(warnings).map(({ item, at }) => (
        <Notice key={at} tone="warn">
          <Sentence>{item.message}</Sentence>
        </Notice>
      ))}
    </div>
  </Scroller>
);
