import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { counted, someOf } from '../../plumbing/command/wording.ts';
import type { TableDescription } from '../../runtime/contracts/tables.ts';
import { citationOf } from '../../runtime/sources/locator.ts';
import { openBuild } from '../reading/open-build.ts';
import { gridLines } from './grid.ts';

function valuesOf({ statistics: { min, max, common = [] }, formula }: TableDescription['columns'][number]): string {
  const range = min === max ? min : `${min} to ${max}`;
  const frequent = someOf(common.map(({ value, count }) => `${value} (${count})`));
  return [range ?? frequent, formula && `${formula.cell} ${formula.text}`]
    .filter((part) => part || part === 0)
    .join('; ');
}

export default defineCommand({
  arguments: [{ name: 'table', help: 'Its name in `lore tables`, or the path of its file' }],
  flags: { build: BUILD_FLAG },
  examples: ['lore describe orders', 'lore describe data/orders.csv --json'],
  async run(input, context) {
    const { runtime } = await openBuild(context, input.text('build'));
    const table = await runtime.describeTable(input.argument(0));
    const { style } = context;
    const names = table.columns.map(({ name }) => name);
    const columns = table.columns.map((column) => [
      column.name,
      column.type + (column.unit ? ` (${column.unit})` : ''),
      column.statistics.nulls,
      column.statistics.distinct ?? 'many',
      valuesOf(column),
    ]);
    const human = [
      `${style.bold(table.sqlName)}: ${counted(table.rowCount, 'row')} from ${citationOf(table.locator)}`,
      ...(table.aliases.length > 0 ? [style.dim(`Also called ${table.aliases.join(', ')}`)] : []),
      '',
      ...gridLines(style, ['Column', 'Type', 'Empty', 'Distinct', 'Values'], columns),
      ...(table.sample.length > 0 ? ['', ...gridLines(style, names, table.sample)] : []),
      ...(table.warnings.length > 0 ? [''] : []),
      ...table.warnings.map(({ message }) => `${style.yellow('Warning:')} ${message}`),
    ];
    return { json: table, human };
  },
});
