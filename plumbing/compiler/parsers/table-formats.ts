import { DECODERS, type Format } from './format.ts';

const TABLE_OPTIONS = ['table', 'headerRow', 'range', 'totals', 'decimal', 'dateOrder', 'missing', 'columns'];

const csv: Format = {
  name: 'csv',
  revision: 3,
  libraries: [...DECODERS],
  mediaType: 'text/csv',
  extensions: ['csv', 'psv'],
  options: ['encoding', 'delimiter', ...TABLE_OPTIONS],
  load: async () => (await import('./tables/csv.ts')).parseCsv,
};

const tsv: Format = {
  ...csv,
  name: 'tsv',
  mediaType: 'text/tab-separated-values',
  extensions: ['tsv', 'tab'],
  load: async () => (await import('./tables/csv.ts')).parseTsv,
};

const xlsx: Format = {
  name: 'xlsx',
  revision: 4,
  libraries: ['saxes', 'yauzl'],
  mediaType: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  extensions: ['xlsx', 'xlsm', 'xltx', 'xltm'],
  options: ['sheets', ...TABLE_OPTIONS],
  isolated: true,
  load: async () => (await import('./tables/xlsx/workbook.ts')).parseXlsx,
};

export const TABLE_FORMATS = [csv, tsv, xlsx];
