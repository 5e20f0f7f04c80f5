export type SqlValue = string | number | null;
export type SqlRow = Record<string, unknown>;

/** Parameters are positional. A number may arrive as REAL and over some transports as text, so cast where it matters. */
export interface Statement {
  sql: string;
  params?: SqlValue[];
}

/** The port for running SQL. */
export interface Sql {
  /** Runs the statements against one snapshot, and gives the rows of each. */
  read(statements: Statement[]): Promise<SqlRow[][]>;
}
