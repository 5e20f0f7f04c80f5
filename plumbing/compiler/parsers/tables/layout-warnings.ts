import { rangeOf } from '../../../../objects/cell-address.ts';
import type { ParseWarning } from '../../../../objects/kinds/artifact.ts';
import { recordLeftOut } from './data-rows.ts';
import type { Grid } from './grid.ts';
import type { Layout } from './layout.ts';
import type { SheetOptions } from './options.ts';

function raggedRows(grid: Grid, { header, rows }: Layout): ParseWarning[] {
  const [names] = header.rows.slice(-1);
  if (names === undefined || !grid.fieldCount) return [];
  const [fields, lastName] = [grid.fieldCount(names), grid.filled(names).at(-1) ?? 0];
  const long = rows.filter((row) => (grid.filled(row).at(-1) ?? 0) >= fields);
  const short = rows.filter((row) => (grid.fieldCount?.(row) ?? 0) <= lastName);
  const warning = ([first, ...more]: number[], fault: string) => {
    if (first === undefined) return [];
    const subject = more.length === 0 ? `Row ${first + 1} has` : `Row ${first + 1} and ${more.length} more have`;
    return { code: 'table-ragged-rows', message: `${subject} ${fault}.` };
  };
  return [
    warning(long, 'more fields than the header, so values may have shifted'),
    warning(short, 'fewer fields than the header, and got NULL for the rest'),
  ].flat();
}

/** The last row before the next table in the same columns. */
function endOfRoom(grid: Grid, { area }: Layout, layouts: Layout[]): number {
  const next = layouts.find(
    ({ area: other }) => other.top > area.bottom && other.left <= area.right && other.right >= area.left,
  );
  return (next?.area.top ?? grid.height) - 1;
}

/** Names each guess about where a sheet's tables lie that could change the answer to a query. */
export function layoutWarnings(
  grid: Grid,
  sheet: string | undefined,
  layouts: Layout[],
  options: SheetOptions,
): ParseWarning[] {
  const warnings: ParseWarning[] = [];
  const warn = (code: string, message: string) => warnings.push({ code, message });
  if (sheet === undefined && layouts.length > 1) {
    const ranges = layouts.slice(0, 5).map(({ area }) => rangeOf(area));
    const fix = 'Set `headerRow` in a rule to read it as one.';
    warn('table-split', `The file was read as ${layouts.length} tables (${ranges.join(', ')}). ${fix}`);
  }
  for (const layout of layouts) {
    const { header, rows, area, doubtfulTotal } = layout;
    const label = `The table at ${rangeOf(area)}${sheet === undefined ? '' : ` of sheet "${sheet}"`}`;
    if (header.doubtful) {
      const [names] = header.rows.slice(-1);
      const guess =
        names === undefined
          ? 'seems to have no header, so its first row is data'
          : `has numbers in row ${names + 1}, which were read as its header`;
      warn('table-header-guessed', `${label} ${guess}. Set \`headerRow\` in a rule to a row number or to \`none\`.`);
    }
    warnings.push(...raggedRows(grid, layout));
    if (doubtfulTotal !== undefined) {
      const fix = 'Leave it out of sums, or set `totals` to `keep` in a rule to confirm that it is data.';
      warn('table-total-kept', `${label} includes row ${doubtfulTotal + 1}, which seems to be a total. ${fix}`);
    }
    if (options.range !== undefined || options.totals === 'detect' || layout.title !== undefined) continue;
    const leftOut = recordLeftOut(
      grid,
      { ...area, top: area.bottom + 1, bottom: endOfRoom(grid, layout, layouts) },
      rows,
    );
    if (leftOut !== undefined) {
      const fix = 'If it is data, set `range` in a rule.';
      warn('table-row-left-out', `${label} does not include row ${leftOut + 1}, which is kept as text. ${fix}`);
    }
  }
  return warnings;
}
