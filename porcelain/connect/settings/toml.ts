import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { type Fields, lineEndingOf, lineStartAt, type SettingsFormat, splice, Unreadable } from './format.ts';

/** A table's header or one assignment, with the whole path that it defines. */
interface Statement {
  path: (string | number)[];
  start: number;
  end: number;
  value?: AST.TOMLContentNode;
}

function programOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Unreadable(error.message.toLowerCase(), error.index);
  }
}

function statementsOf(text: string): Statement[] {
  const assignment = ({ key, value, range: [start, end] }: AST.TOMLKeyValue, above: Statement['path']): Statement => {
    return { path: [...above, ...getStaticTOMLValue(key)], start, end, value };
  };
  return programOf(text).body[0].body.flatMap((item) => {
    if (item.type === 'TOMLKeyValue') return [assignment(item, [])];
    const header = { path: item.resolvedKey, start: item.range[0], end: text.indexOf(']', item.key.range[1]) + 1 };
    return [header, ...item.body.map((one) => assignment(one, item.resolvedKey))];
  });
}

const isWithin = ({ path }: Statement, table: string[]): boolean => table.every((key, at) => path[at] === key);
const statementAt = (text: string, path: string[]): Statement | undefined =>
  statementsOf(text).find((one) => one.path.length === path.length && isWithin(one, path));

const quoted = (text: string): string => JSON.stringify(text).replaceAll('\x7f', '\\u007f');
const keyOf = (key: string): string => (/^[\w-]+$/.test(key) ? key : quoted(key));

function literalOf(value: Fields[string]): string {
  if (Array.isArray(value)) return `[${value.map(quoted).join(', ')}]`;
  return typeof value === 'string' ? quoted(value) : String(value);
}

function appendTable(text: string, path: string[], fields: Fields): string {
  const lineEnding = lineEndingOf(text);
  const assignments = Object.entries(fields).map(([key, value]) => `${keyOf(key)} = ${literalOf(value)}`);
  const table = [`[${path.map(keyOf).join('.')}]`, ...assignments].join(lineEnding);
  if (text === '') return table + lineEnding;
  return text.endsWith('\n') ? text + lineEnding + table + lineEnding : text + lineEnding + lineEnding + table;
}

function setField(text: string, table: string[], key: string, value: Fields[string]): string {
  const present = statementAt(text, [...table, key])?.value;
  if (present) {
    const isSame = JSON.stringify(getStaticTOMLValue(present)) === JSON.stringify(value);
    return isSame ? text : splice(text, ...present.range, literalOf(value));
  }
  const header = statementAt(text, table);
  if (!header || header.value) throw new Unreadable(`${table.join('.')} is not written as a [table]`, header?.start);
  const at = header.end + text.slice(header.end).search(/\r?\n|$/);
  return splice(text, at, at, `${lineEndingOf(text)}${keyOf(key)} = ${literalOf(value)}`);
}

/** Takes out the statement's lines, and the blank line above a header. A comment after it stays. */
function removeStatement(text: string, { start, end, value }: Statement): string {
  const rest = /^[ \t]*(\r?\n|$)/.exec(text.slice(end));
  if (!rest) return splice(text, start, end + text.slice(end).indexOf('#'));
  let above = text.slice(0, lineStartAt(text, start));
  if (!value) above = above.replace(/(?<=\n)\r?\n$/, '');
  if (rest[1] === '') above = above.replace(/\r?\n$/, '');
  return above + text.slice(end + rest[0].length);
}

export const TOML: SettingsFormat = {
  parse: (text) => getStaticTOMLValue(programOf(text)),
  set(text, path, fields) {
    const statements = statementsOf(text);
    const inline = statements.find((one) => one.value && one.path.every((key, at) => path[at] === key));
    if (inline) throw new Unreadable(`${inline.path.join('.')} is not written as a [table]`, inline.start);
    if (!statements.some((one) => isWithin(one, path))) return appendTable(text, path, fields);
    return Object.entries(fields).reduce((edited, [key, value]) => setField(edited, path, key, value), text);
  },
  remove: (text, path) =>
    statementsOf(text)
      .filter((one) => isWithin(one, path))
      .reduceRight(removeStatement, text),
  // The tables above ours are implied by its header, and go with it.
  removeIfEmpty: (text) => text,
};
