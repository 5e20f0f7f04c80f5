import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  type ParseOptions,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { lineEndingOf, lineStartAt, type SettingsFormat, splice, Unreadable } from './format.ts';

// The library's own `modify` reformats neighbouring lines and drops the comments beside a removed property.
// So it only finds positions here, and the edits are splices.

const endOf = (node: Node): number => node.offset + node.length;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStartAt(text, offset)))?.[0] ?? '';
const contentEndBefore = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;

function refuseRepeatedKeys(node: Node): void {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0]?.value : child;
    if (seen.has(key)) throw new Unreadable(`the key ${JSON.stringify(key)} appears twice`, child.offset);
    seen.add(key);
    refuseRepeatedKeys(child);
  }
}

function treeOf(text: string, options: ParseOptions = { allowTrailingComma: true }): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { ...options, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Unreadable(reason.toLowerCase(), first.offset);
  }
  if (root && root.type !== 'object') throw new Unreadable('it does not hold an object', root.offset);
  if (root) refuseRepeatedKeys(root);
  return root;
}

function nodeAt(text: string, path: string[]): Node | undefined {
  const root = treeOf(text);
  return root && findNodeAtLocation(root, path);
}

/** Where the comma after `node` stands, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function appendProperty(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const close = endOf(object) - 1;
  const at = contentEndBefore(text, close);
  const closesOnOwnLine = text.slice(at, close).includes('\n');
  const lineEnding = lineEndingOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, object.offset);

  let property = `${JSON.stringify(key)}:${JSON.stringify(value)}`;
  if (closesOnOwnLine || !last) {
    const newLine = lineEnding + (last ? indentAt(text, last.offset) : outer + step);
    property = `\n${JSON.stringify(key)}: ${JSON.stringify(value, null, step)}`.replaceAll('\n', newLine);
    if (!closesOnOwnLine) property += lineEnding + outer;
  }
  if (!last) return splice(text, at, at, property);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${property},`);
  return splice(splice(text, at, at, property), endOf(last), endOf(last), ',');
}

function setValue(text: string, path: string[], value: unknown): string {
  const present = nodeAt(text, path);
  if (present) {
    const isSame = JSON.stringify(getNodeValue(present)) === JSON.stringify(value);
    return isSame ? text : splice(text, present.offset, endOf(present), JSON.stringify(value));
  }
  const [above, key] = [path.slice(0, -1), path.at(-1)];
  if (key === undefined) {
    const opening = text.trim() === '' ? '' : `${text.trimEnd()}\n`;
    return `${opening}${JSON.stringify(value, null, 2)}\n`.replace(/\r?\n/g, lineEndingOf(text));
  }
  const parent = nodeAt(text, above);
  if (!parent) return setValue(text, above, { [key]: value });
  if (parent.type !== 'object') throw new Unreadable(`"${above.join('.')}" is not an object`, parent.offset);
  return appendProperty(text, parent, key, value);
}

function remove(text: string, path: string[]): string {
  const property = nodeAt(text, path)?.parent;
  const object = property?.parent;
  if (!property || !object?.children) return text;
  const previous = object.children[object.children.indexOf(property) - 1];
  const comma = commaAfter(text, property);
  let edited = comma === undefined ? text : splice(text, comma, comma + 1);

  // The line break before the property may be all that ends a comment, so it goes only if another follows.
  const endsItsLine = /^[ \t]*\r?\n/.test(edited.slice(endOf(property)));
  const start = endsItsLine ? contentEndBefore(text, property.offset) : property.offset;
  edited = splice(edited, start, endOf(property));

  const commaBefore = previous && comma === undefined ? commaAfter(text, previous) : undefined;
  if (commaBefore !== undefined) return splice(edited, commaBefore, commaBefore + 1);
  const emptied = /^\{\s*\}/.exec(edited.slice(object.offset));
  return emptied ? splice(edited, object.offset, object.offset + emptied[0].length, '{}') : edited;
}

function jsonFormat(options: ParseOptions): SettingsFormat {
  return {
    parse(text) {
      const root = treeOf(text, options);
      return root ? getNodeValue(root) : {};
    },
    set(text, path, fields) {
      if (!nodeAt(text, path)) return setValue(text, path, fields);
      return Object.entries(fields).reduce((edited, [key, value]) => setValue(edited, [...path, key], value), text);
    },
    remove,
    removeIfEmpty(text, path) {
      const node = nodeAt(text, path);
      if (!node || !/^\{\s*\}$/.test(text.slice(node.offset, endOf(node)))) return text;
      return path.length > 0 ? remove(text, path) : splice(text, node.offset, endOf(node));
    },
  };
}

export const JSON_WITH_COMMENTS = jsonFormat({ allowTrailingComma: true });
export const STRICT_JSON = jsonFormat({ disallowComments: true });
