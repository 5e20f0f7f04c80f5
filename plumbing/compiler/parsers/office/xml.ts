import { SaxesParser } from 'saxes';
import { nestsTooDeep, UnreadableFile } from '../parser.ts';
import { type Shortcut, ShortcutFeed } from './shortcut.ts';

const MAX_XML_DEPTH = 256;
/** For a part held whole in memory. A streamed part has no such limit. */
const MAX_TREE_ELEMENTS = 4_000_000;

/** Keyed by name as written, prefix included. Look values up with `attributeOf`. */
export type Attributes = Record<string, string>;

/** Elements are named without their prefix, so Strict and Transitional files read alike. */
export interface XmlHandler {
  open?(name: string, attributes: Attributes): void;
  /** One run of text may arrive in several calls. */
  text?(text: string): void;
  close?(name: string): void;
  shortcut?: Shortcut;
}

export interface XmlElement {
  name: string;
  attributes: Attributes;
  children: XmlElement[];
  /** The text that lies directly in the element. */
  text: string;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** The value of the attribute with this local name, preferring one with no prefix. */
const attribute = (attributes: Attributes, name: string): string | undefined =>
  attributes[name] ?? prefixedAttribute(attributes, name);

/** Tells `r:id` from `id`, whatever the prefix. */
export function prefixedAttribute(attributes: Attributes, name: string): string | undefined {
  for (const key in attributes) {
    if (key.endsWith(name) && key[key.length - name.length - 1] === ':' && !key.startsWith('xmlns:')) {
      return attributes[key];
    }
  }
  return undefined;
}

function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first === 0x3c && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second === 0x3c) ? 'utf-16be' : 'utf-8';
}

/** Streams XML to `handler`. Entities from a DTD are never expanded. `part` names the source in errors. */
export async function scanXml(chunks: AsyncIterable<Uint8Array>, part: string, handler: XmlHandler): Promise<void> {
  const parser = new SaxesParser({ xmlns: false, position: false });
  const parse = (xml: string) => void parser.write(xml);
  const feed = handler.shortcut && new ShortcutFeed(handler.shortcut, parse);
  let depth = 0;
  parser.on('error', () => {
    throw new UnreadableFile('broken', `its part ${part} is not well-formed XML`);
  });
  parser.on('opentag', (tag) => {
    if (++depth > MAX_XML_DEPTH) throw nestsTooDeep(MAX_XML_DEPTH, `its part ${part}`);
    handler.open?.(localName(tag.name), tag.attributes);
  });
  parser.on('closetag', (tag) => {
    depth--;
    feed?.closed();
    handler.close?.(localName(tag.name));
  });
  parser.on('text', (text) => handler.text?.(text));
  parser.on('cdata', (text) => handler.text?.(text));

  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const decode = (chunk?: Uint8Array): string => {
    try {
      return decoder?.decode(chunk, { stream: chunk !== undefined }) ?? '';
    } catch {
      throw new UnreadableFile('broken', `its part ${part} is neither UTF-8 nor UTF-16`);
    }
  };
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    if (feed) feed.write(decode(chunk));
    else parse(decode(chunk));
  }
  feed?.flush();
  parser.write(decode()).close();
}

/** Reads XML whole, and returns its root element. */
export async function readXml(chunks: AsyncIterable<Uint8Array>, part: string): Promise<XmlElement> {
  const document: XmlElement = { name: '', attributes: {}, children: [], text: '' };
  const ancestors: XmlElement[] = [];
  let current = document;
  let count = 0;
  await scanXml(chunks, part, {
    open(name, attributes) {
      if (++count > MAX_TREE_ELEMENTS) {
        throw new UnreadableFile('broken', `its part ${part} passes the limit of ${MAX_TREE_ELEMENTS} elements`);
      }
      const element = { name, attributes, children: [], text: '' };
      current.children.push(element);
      ancestors.push(current);
      current = element;
    },
    text(text) {
      current.text += text;
    },
    close() {
      current = ancestors.pop() ?? document;
    },
  });
  return document.children[0] ?? document;
}

/** Follows a path of names, taking the first match at each step. */
export function child(element: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  let found = element;
  for (const name of path) found = found?.children.find((candidate) => candidate.name === name);
  return found;
}

export const childrenNamed = (element: XmlElement | undefined, name: string): XmlElement[] =>
  element?.children.filter((candidate) => candidate.name === name) ?? [];

/** The outermost elements of this name below `element`, in document order. */
export const descendants = (element: XmlElement | undefined, name: string): XmlElement[] =>
  element?.children.flatMap((found) => (found.name === name ? found : descendants(found, name))) ?? [];

export const attributeOf = (element: XmlElement | undefined, name: string): string | undefined =>
  element && attribute(element.attributes, name);
