import {
  type AstNode,
  type CommonTableExpr,
  parse,
  type QualifiedName,
  type Select,
  tokenize,
  traverse,
} from 'sqlite3-parser';
import { LoreError } from '../../../objects/errors.ts';
import { foldName } from '../fold-name.ts';
import { sqlRefused } from './engine.ts';
import { isAllowedFunction, TABLE_FUNCTIONS } from './functions.ts';

/** What a table's name means where it stands: a part of the query's WITH, or else a table of the build. */
export type Reference = CommonTableExpr | string;

export interface CheckedQuery {
  /** Without the comments and semicolons at its end. The spans of `select` point into it. */
  text: string;
  select: Select;
  references: Map<QualifiedName, Reference>;
}

const MAX_DEPTH = 200;
const ONLY_SELECT = 'Write one SELECT, or WITH … SELECT. To change a table, edit its file and build again.';

const invalid = (message: string, remediation: string) => new LoreError('LORE_E_SQL_INVALID', message, remediation);

function parseSelect(sql: string): Select {
  // SQLite stops reading at a NUL, and a lone surrogate reaches it as another character.
  if (sql.includes('\0') || !sql.isWellFormed()) {
    throw invalid('The query holds a NUL or half of a character.', 'Remove it, or write char(0) for a NUL.');
  }
  const parsed = parse(sql);
  if (parsed.status === 'error') {
    const [error] = parsed.errors;
    const where = error ? ` at line ${error.span.line}, column ${error.span.col + 1}: ${error.message}` : '';
    throw invalid(
      `The query cannot be read${where}.`,
      'Correct it. The dialect is SQLite, and a name that is a keyword or has spaces goes in double quotes.',
    );
  }
  const [statement, ...others] = parsed.root.cmds;
  if (!statement) throw invalid('The query is empty.', 'Write one SELECT.');
  if (others.length > 0) throw sqlRefused('The query holds more than one statement.', ONLY_SELECT);
  if (statement.type !== 'SelectStmt') throw sqlRefused('Tables are read-only, and only SELECT may run.', ONLY_SELECT);
  return statement.body;
}

function refuseSchema(schema: { text: string } | undefined, name: string): void {
  if (!schema) return;
  const written = `${schema.text}.${name}`;
  throw sqlRefused(`${written} names a database.`, `Use the table's SQL name, or put a path in quotes: "${written}".`);
}

function checkTableFunction({ dbName, objName }: QualifiedName): void {
  refuseSchema(dbName, objName.text);
  if (TABLE_FUNCTIONS.has(foldName(objName.text))) return;
  const remediation = `Select from a table, or from ${[...TABLE_FUNCTIONS].join(' or ')}.`;
  throw sqlRefused(`The table function ${objName.text}() is not allowed.`, remediation);
}

function checkExpression(node: AstNode): void {
  if (node.type === 'FunctionCallExpr' || node.type === 'FunctionCallStarExpr') {
    if (isAllowedFunction(foldName(node.name.name))) return;
    const remediation = "Use SQLite's text, date, maths, JSON, aggregate and window functions.";
    throw sqlRefused(`The function ${node.name.name}() is unknown or not allowed.`, remediation);
  }
  if (node.type === 'LikeExpr' && (node.op === 'Match' || node.op === 'Regexp')) {
    throw sqlRefused(`${node.op.toUpperCase()} is not available.`, 'Use LIKE or GLOB.');
  }
  if (node.type === 'VariableExpr') {
    throw sqlRefused(`The query has the parameter ${node.name}.`, 'Write the value in its place.');
  }
  if (node.type === 'RaiseExpr') throw sqlRefused('RAISE is not allowed.', ONLY_SELECT);
  if (node.type === 'QualifiedExpr') refuseSchema(node.schema, node.table.text);
}

/** Passes exactly one SELECT that calls only allowed functions, and tells every table that it names. */
export function checkQuery(sql: string): CheckedQuery {
  const select = parseSelect(sql);
  const references = new Map<QualifiedName, Reference>();
  // As in SQLite, every part of a WITH is seen by the whole SELECT, by itself and by the other parts.
  const scopes: (readonly CommonTableExpr[])[] = [];
  let depth = 0;

  function refer(name: QualifiedName): void {
    refuseSchema(name.dbName, name.objName.text);
    const wanted = foldName(name.objName.text);
    const part = scopes.flat().findLast(({ tblName }) => foldName(tblName.text) === wanted);
    references.set(name, part ?? name.objName.text);
  }

  traverse(select, {
    enter(node) {
      if (++depth > MAX_DEPTH) throw sqlRefused('The query is nested too deeply.', 'Split it into parts with WITH.');
      if (node.type === 'Select') scopes.push(node.with?.ctes ?? []);
      else if (node.type === 'TableSelectTable') refer(node.tblName);
      else if (node.type === 'TableCallSelectTable') checkTableFunction(node.tblName);
      else if (node.type === 'InTableExpr') (node.args ? checkTableFunction : refer)(node.rhs);
      else checkExpression(node);
    },
    leave(node) {
      depth--;
      if (node.type === 'Select') scopes.pop();
    },
  });

  const last = [...tokenize(sql)].findLast(({ text }) => text !== ';')?.span;
  return { text: sql.slice(0, last && last.offset + last.length), select, references };
}
