/** For one file. A table's empty cells count too. */
export const MAX_CELLS = 60_000_000;
export const MAX_ROWS = 6_000_000;
export const MAX_TABLES = 1000;
/** For one sheet. It is Excel's own limit. */
export const MAX_SHEET_COLUMNS = 16_384;
/** For one row of a table, in UTF-16 units. */
export const MAX_ROW_LENGTH = 4_000_000;
