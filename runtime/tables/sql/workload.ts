import {
  type AstNode,
  type CommonTableExpr,
  type Expr,
  type FromClause,
  type OneSelect,
  type QualifiedName,
  type Select,
  type SelectTable,
  traverse,
} from 'sqlite3-parser';
import type { Table } from '../../../objects/kinds/table.ts';
import { foldName } from '../fold-name.ts';
import { sqlRefused } from './engine.ts';
import { AGGREGATES } from './functions.ts';
import type { CheckedQuery } from './guard.ts';

/** What a part of a query gives, and how many rows it visits for that. */
interface Load {
  rows: number;
  work: number;
}

interface Source extends Load {
  name: string;
  table?: Table | undefined;
}

interface ColumnName {
  source?: string;
  column: string;
}

/** About ten seconds of SQLite's time. */
const MAX_WORK = 50_000_000;
const ROWS_OF_A_JSON_VALUE = 100;
/** A column's statistics stop counting its values here. */
const MANY_VALUES = 1000;
const NATURAL_JOIN = 4;

function columnNamed(expression: Expr): ColumnName | undefined {
  if (expression.type === 'Id') return { column: foldName(expression.name) };
  if (expression.type === 'NameExpr') return { column: foldName(expression.name.text) };
  if (expression.type !== 'QualifiedExpr') return undefined;
  return { source: foldName(expression.table.text), column: foldName(expression.column.text) };
}

/** The pairs of columns that must be equal for `condition` to hold. */
function equalities(condition: Expr | undefined): [ColumnName, ColumnName][] {
  if (condition?.type === 'ParenthesizedExpr' && condition.exprs.length === 1) return equalities(condition.exprs[0]);
  if (condition?.type !== 'BinaryExpr') return [];
  if (condition.op === 'And') return [...equalities(condition.left), ...equalities(condition.right)];
  const [left, right] = [columnNamed(condition.left), columnNamed(condition.right)];
  return condition.op === 'Equals' && left && right ? [[left, right]] : [];
}

const columnOf = ({ table }: Source, name: string) => table?.columns.find((column) => foldName(column.name) === name);

const holds = (source: Source, name: ColumnName): boolean =>
  name.source === undefined ? columnOf(source, name.column) !== undefined : name.source === source.name;

/** How many rows of `source` may share one value of a column. */
function rowsPerValue(source: Source, name: string): number {
  const column = columnOf(source, name);
  // Nothing is known of what a subquery gives, so it is taken to be no better than a middling column.
  if (!column) return Math.sqrt(source.rows);
  const { distinct = MANY_VALUES, common } = column.statistics;
  return Math.max(source.rows / Math.max(distinct, 1), common?.[0]?.[1] ?? 0);
}

function literalLimit({ limit }: Select): number {
  const numberOf = (part: Expr) => (part.type === 'NumericLiteral' ? Number(part.value) : Number.NaN);
  const rows = limit ? numberOf(limit.expr) + (limit.offset ? numberOf(limit.offset) : 0) : Number.NaN;
  return rows < MAX_WORK ? rows : Number.POSITIVE_INFINITY;
}

/** Estimates on the high side, from row counts and column statistics. It trusts no filter to drop a row. */
class Estimator {
  readonly #references: CheckedQuery['references'];
  readonly #tableNamed: (name: string) => Table | undefined;
  /** A part that is being estimated has no load yet. */
  readonly #parts = new Map<CommonTableExpr, Load | undefined>();
  readonly #selects = new Map<Select, Load>();
  readonly #recursive = new Set<CommonTableExpr>();

  constructor({ references }: CheckedQuery, tableNamed: (name: string) => Table | undefined) {
    this.#references = references;
    this.#tableNamed = tableNamed;
  }

  select(select: Select): Load {
    const load = this.#selects.get(select) ?? this.#compound(select);
    this.#selects.set(select, load);
    return load;
  }

  #compound(select: Select): Load {
    const arms = [select.select, ...(select.compounds ?? []).map((compound) => compound.select)];
    const loads = arms.map((arm, index) => this.#arm(arm, index === 0 ? (select.orderBy ?? []) : []));
    const total = (key: keyof Load) => loads.reduce((sum, load) => sum + load[key], 0);
    const ofLimit = this.#subqueries(select.limit ? [select.limit] : [], 1, []);
    return { rows: Math.min(total('rows'), literalLimit(select)), work: total('work') + ofLimit };
  }

  #part(part: CommonTableExpr): Load {
    if (this.#parts.has(part)) {
      const known = this.#parts.get(part);
      if (!known) this.#recursive.add(part);
      return known ?? { rows: 1, work: 1 };
    }
    this.#parts.set(part, undefined);
    let load = this.select(part.select);
    if (this.#recursive.has(part)) {
      const rows = literalLimit(part.select);
      if (!Number.isFinite(rows)) {
        throw sqlRefused(
          `${part.tblName.text} is recursive and has no LIMIT, and this target cannot stop a query.`,
          `End the SELECT inside ${part.tblName.text} with a number of rows, such as LIMIT 1000.`,
        );
      }
      load = { rows, work: Math.max(rows, 1) * load.work };
    }
    this.#parts.set(part, load);
    return load;
  }

  #named(name: QualifiedName): Omit<Source, 'name'> {
    const reference = this.#references.get(name);
    if (typeof reference === 'object') return this.#part(reference);
    const table = this.#tableNamed(reference ?? '');
    const rows = table?.rowCount ?? ROWS_OF_A_JSON_VALUE;
    return { rows, work: rows, table };
  }

  #source(source: SelectTable): Source {
    const name = foldName(source.alias?.name.text ?? ('tblName' in source ? source.tblName.objName.text : ''));
    if (source.type === 'SelectSelectTable') return { name, ...this.select(source.select) };
    if (source.type === 'SubSelectTable') return { name, ...this.#join(source.from, undefined) };
    return { name, ...this.#named(source.tblName) };
  }

  /** SQLite joins equal columns through an index that it makes, and anything else by trying every pair. */
  #join(from: FromClause | undefined, where: Expr | undefined): Load & { sources: Source[] } {
    if (!from?.select) return { rows: 1, work: 1, sources: [] };
    const first = this.#source(from.select);
    const sources = [first];
    let [rows, work] = [Math.max(first.rows, 1), first.work];
    for (const { operator, table, constraint } of from.joins ?? []) {
      const source = this.#source(table);
      const isEarlier = (name: ColumnName) => !holds(source, name) && sources.some((other) => holds(other, name));
      const keys = [
        ...equalities(constraint?.type === 'OnJoinConstraint' ? constraint.expr : undefined),
        ...equalities(where),
      ]
        .flatMap(([left, right]) => [[left, right] as const, [right, left] as const])
        .filter(([own, other]) => holds(source, own) && isEarlier(other))
        .map(([own]) => own.column);
      if (constraint?.type === 'UsingJoinConstraint')
        keys.push(...constraint.columns.map(({ text }) => foldName(text)));
      if (operator.type === 'TypedJoinJoinOperator' && (operator.joinType ?? 0) & NATURAL_JOIN) {
        const names = (source.table?.columns ?? []).map(({ name }) => foldName(name));
        keys.push(...names.filter((name) => sources.some((other) => columnOf(other, name))));
      }
      const matches = Math.max(1, Math.min(source.rows, ...keys.map((key) => rowsPerValue(source, key))));
      rows = Math.max(rows * matches, source.rows);
      work += source.work + rows;
      sources.push(source);
    }
    return { rows, work, sources };
  }

  /** Whether a subquery may use a column of `outer`, and so run again for each of its rows. */
  #isCorrelated(subquery: Select, outer: Source[]): boolean {
    const names: ColumnName[] = [];
    const calls = new Set<AstNode>();
    traverse(subquery, {
      enter(node) {
        if (node.type === 'FunctionCallExpr' || node.type === 'FunctionCallStarExpr') calls.add(node.name);
        const isName = node.type === 'Id' || node.type === 'NameExpr' || node.type === 'QualifiedExpr';
        const name = isName && !calls.has(node) && columnNamed(node);
        if (name) names.push(name);
      },
    });
    const { select, compounds } = subquery;
    const own = select.type === 'SelectFrom' && !compounds ? this.#join(select.from, undefined).sources : [];
    const mayBeOuter = (name: ColumnName) =>
      name.source !== undefined || outer.length === 0 || outer.some((source) => !source.table || holds(source, name));
    return names.some((name) => !own.some((source) => holds(source, name)) && mayBeOuter(name));
  }

  /** The work of the subqueries and window frames in `nodes`, which are evaluated for `rows` rows. */
  #subqueries(nodes: readonly AstNode[], rows: number, outer: Source[]): number {
    let work = 0;
    for (const root of nodes) {
      traverse(root, {
        enter: (node, parent) => {
          if (node.type === 'InTableExpr') work += this.#named(node.rhs).work;
          if (node.type === 'FrameClause' && node.exclude) work += rows * rows;
          if (node.type !== 'Select') return 'continue';
          const isCountedByJoin = parent?.type === 'SelectSelectTable';
          if (!isCountedByJoin) work += this.select(node).work * (this.#isCorrelated(node, outer) ? rows : 1);
          return 'skip';
        },
      });
    }
    return work;
  }

  #arm(arm: OneSelect, orderBy: readonly AstNode[]): Load {
    if (arm.type === 'SelectValues') {
      return { rows: arm.values.length, work: arm.values.length + this.#subqueries([arm], 1, []) };
    }
    const { rows, work, sources } = this.#join(arm.from, arm.whereClause);
    const isOneRow = !arm.groupBy && arm.columns.some(holdsAggregate);
    return { rows: isOneRow ? 1 : rows, work: work + this.#subqueries([arm, ...orderBy], rows, sources) };
  }
}

/** Whether a result column is an aggregate that surely belongs to its own SELECT, and so leaves it one row. */
function holdsAggregate(column: AstNode): boolean {
  let found = false;
  traverse(column, {
    enter(node) {
      if (node.type === 'Select') return 'skip';
      if (node.type !== 'FunctionCallExpr' && node.type !== 'FunctionCallStarExpr') return 'continue';
      const isScalarForm = node.type === 'FunctionCallExpr' && (node.args?.length ?? 0) > 1;
      found ||= AGGREGATES.has(foldName(node.name.name)) && !node.filterOver?.overClause && !isScalarForm;
      return 'continue';
    },
  });
  return found;
}

/** For an engine that cannot stop a query: refuses endless recursion, and joins and subqueries that multiply. */
export function refuseRunaway(query: CheckedQuery, tableNamed: (name: string) => Table | undefined): void {
  if (new Estimator(query, tableNamed).select(query.select).work <= MAX_WORK) return;
  throw sqlRefused(
    `The query could visit more than ${MAX_WORK / 1e6} million rows, and this target cannot stop a query.`,
    'Join on equal columns with many different values, group before joining, or run it locally with `lore query`.',
  );
}
