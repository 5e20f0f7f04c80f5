import type { Json, JsonMap } from '../../../objects/kinds/fields.ts';

interface Line {
  indent: number;
  text: string;
}

/** Thrown at anything that is left to the `yaml` package. */
const NOT_PLAIN = new Error('not plain YAML');
const MAX_DEPTH = 16;

/** Tabs, control characters, and every space but the plain one. */
const UNUSUAL = /[^\n -~\u00a1-\ufefe]|[^\S\n ]/;
const KEY = /^(?!(?:null|true|false|__proto__):)([a-z_][\w./-]{0,200}):(?: +|$)/i;
const ITEM = /^- +/;
const QUOTED = /^(?:"([^"\\]*)"|'([^']*)')/;
const PLAIN_START = /^[\w./\u00a1-\ufefe]/;
const PLAIN_END = { block: / #|:(?: |$)|$/, flow: / #|:(?:[ ,[\]{}]|$)|[,[\]{}]|$/ };
const OTHER_SCALAR = /^(?:null|true|false|\.inf|\.nan|0[xo][\da-f]+|\.*\d[\d.]*(?:e[-+]?\d+)?)$/i;

function scalarOf(text: string): Json {
  if (text === 'true' || text === 'false') return text === 'true';
  if (/^\d{1,15}$/.test(text)) return Number(text);
  if (OTHER_SCALAR.test(text)) throw NOT_PLAIN;
  return text;
}

/** Reads one line's value from left to right. */
class Inline {
  #rest: string;

  constructor(text: string) {
    this.#rest = text;
  }

  whole(): Json {
    const value = this.#value('block', 0);
    if (!/^(?: +#.*| *)$/.test(this.#rest)) throw NOT_PLAIN;
    return value;
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    const found = pattern.exec(this.#rest);
    if (found) this.#rest = this.#rest.slice(found[0].length);
    return found;
  }

  #value(context: keyof typeof PLAIN_END, depth: number): Json {
    if (depth > MAX_DEPTH) throw NOT_PLAIN;
    const quoted = this.#take(QUOTED);
    if (quoted) return quoted[1] ?? quoted[2] ?? '';
    if (this.#take(/^\[ */)) return this.#members(/^ *\]/, () => this.#value('flow', depth + 1));
    if (this.#take(/^\{ */)) return mapOf(this.#members(/^ *\}/, () => this.#pair(depth + 1)));
    if (!PLAIN_START.test(this.#rest)) throw NOT_PLAIN;
    const text = this.#rest.slice(0, this.#rest.search(PLAIN_END[context])).trimEnd();
    this.#rest = this.#rest.slice(text.length);
    return scalarOf(text);
  }

  #pair(depth: number): [string, Json] {
    const key = this.#take(KEY)?.[1];
    if (key === undefined) throw NOT_PLAIN;
    return [key, this.#value('flow', depth)];
  }

  #members<Member>(closing: RegExp, read: () => Member): Member[] {
    const members: Member[] = [];
    while (!this.#take(closing)) {
      if (members.length > 0 && !this.#take(/^ *, */)) throw NOT_PLAIN;
      members.push(read());
    }
    return members;
  }
}

function mapOf(pairs: [string, Json][]): JsonMap {
  const map = Object.fromEntries(pairs);
  if (Object.keys(map).length < pairs.length) throw NOT_PLAIN;
  return map;
}

/** `lines` is a stack, with the next line on top. */
function readList(lines: Line[], indent: number, depth: number): Json[] {
  const items: Json[] = [];
  for (let line = lines.at(-1); line?.indent === indent && ITEM.test(line.text); line = lines.at(-1)) {
    lines.pop();
    const text = line.text.replace(ITEM, '');
    if (KEY.test(text)) {
      const inner = indent + line.text.length - text.length;
      lines.push({ indent: inner, text });
      items.push(readMap(lines, inner, depth + 1));
    } else items.push(new Inline(text).whole());
  }
  return items;
}

function readMap(lines: Line[], indent: number, depth: number): JsonMap {
  const pairs: [string, Json][] = [];
  while (lines.at(-1)?.indent === indent) {
    const line = lines.pop()?.text ?? '';
    const [lead = '', key] = KEY.exec(line) ?? [];
    if (key === undefined || depth > MAX_DEPTH) throw NOT_PLAIN;
    const [text, next] = [line.slice(lead.length), lines.at(-1)];
    if (text !== '' && !text.startsWith('#')) pairs.push([key, new Inline(text).whole()]);
    else if (next && next.indent >= indent && ITEM.test(next.text))
      pairs.push([key, readList(lines, next.indent, depth + 1)]);
    else pairs.push([key, next && next.indent > indent ? readMap(lines, next.indent, depth + 1) : null]);
  }
  return mapOf(pairs);
}

/**
 * Reads the YAML that people mostly write, with one value to a line, to the same result as the `yaml` package. It
 * gives nothing for any other text. Loading that package and warming it up takes longer than Node takes to start.
 */
export function readPlainYaml(text: string): JsonMap | undefined {
  if (UNUSUAL.test(text)) return undefined;
  const lines = text
    .split('\n')
    .map((line) => ({ indent: line.length - line.trimStart().length, text: line.trim() }))
    .filter((line) => line.text !== '' && !line.text.startsWith('#'))
    .reverse();
  try {
    const map = lines.length > 0 ? readMap(lines, 0, 0) : undefined;
    return lines.length === 0 ? map : undefined;
  } catch (error) {
    if (error === NOT_PLAIN) return undefined;
    throw error;
  }
}
