import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { citationOf } from '../../runtime/sources/locator.ts';
import { openBuild } from '../reading/open-build.ts';
import { gridLines } from './grid.ts';

export default defineCommand({
  description: 'Each CSV and TSV file is a table, and so is each table on a sheet of a workbook.',
  flags: { build: BUILD_FLAG },
  examples: ['lore tables', 'lore tables --json'],
  async run(input, context) {
    const { runtime } = await openBuild(context, input.text('build'));
    const result = await runtime.listTables();
    const rows = result.tables.map(({ sqlName, rowCount, columns, locator, status }) => [
      sqlName,
      rowCount,
      columns.length,
      citationOf(locator) + (status === 'active' ? '' : ` (${status})`),
    ]);
    const none = ['This build has no tables. They come from CSV, TSV and XLSX files.'];
    const human = rows.length > 0 ? gridLines(context.style, ['Table', 'Rows', 'Columns', 'Source'], rows) : none;
    return { json: result, human };
  },
});
