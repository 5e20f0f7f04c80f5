import { integer } from '../conversion/numerals.ts';
import { attributeOf, child, childrenNamed, type XmlElement } from '../office/xml.ts';

const BODY_TEXT_LEVEL = 9;

/** The `val` of the element at a path, which is how Word stores nearly every setting. */
export const settingOf = (element: XmlElement | undefined, ...path: string[]): string | undefined =>
  attributeOf(child(element, ...path), 'val');

export const isOn = (toggle: XmlElement | undefined): boolean =>
  toggle !== undefined && !['0', 'false', 'off'].includes(settingOf(toggle) ?? '');

export type ParagraphRole = { kind: 'heading'; depth: number } | { kind: 'title' | 'code' | 'quote' | 'body' };

/** A document's styles, with their inheritance resolved. */
export class Styles {
  readonly #byId: Map<string | undefined, XmlElement>;
  readonly #lineages = new Map<string, XmlElement[]>();

  constructor(root: XmlElement | undefined) {
    this.#byId = new Map(childrenNamed(root, 'style').map((style) => [attributeOf(style, 'styleId'), style]));
  }

  /** A style and those that it is based on, nearest first. */
  lineage(id: string | undefined): XmlElement[] {
    if (id === undefined) return [];
    let lineage = this.#lineages.get(id);
    if (!lineage) {
      const found = new Set<XmlElement>();
      for (
        let style = this.#byId.get(id);
        style && !found.has(style);
        style = this.#byId.get(settingOf(style, 'basedOn') ?? '')
      ) {
        found.add(style);
      }
      lineage = [...found];
      this.#lineages.set(id, lineage);
    }
    return lineage;
  }

  /** A property of a paragraph (`pPr`) or run (`rPr`): its own, or else its style's. */
  property(properties: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
    if (!properties) return undefined;
    let found = child(properties, ...path);
    for (const style of this.lineage(settingOf(properties, properties.name === 'pPr' ? 'pStyle' : 'rStyle'))) {
      found ??= child(style, properties.name, ...path);
    }
    return found;
  }

  /** The outline level decides what is a heading. Built-in names, which are English in every locale, stand in. */
  roleOf(properties: XmlElement | undefined): ParagraphRole {
    const id = settingOf(properties, 'pStyle');
    const lineage = this.lineage(id);
    const names = lineage.length > 0 ? lineage.map((style) => settingOf(style, 'name') ?? '') : [id ?? ''];
    const [name = ''] = names;
    if (/^title$/i.test(name)) return { kind: 'title' };
    const builtIn = (candidate: string) => integer(/^heading ?([1-9])$/i.exec(candidate)?.[1]);
    const level = integer(settingOf(this.property(properties, 'outlineLvl')));
    const inherited = level === undefined ? names.map(builtIn).find(Boolean) : level < BODY_TEXT_LEVEL && level + 1;
    const depth = builtIn(name) ?? inherited;
    if (depth) return { kind: 'heading', depth };
    if (/^(?:source ?code|code(?: ?block)?|html preformatted|preformatted text)$/i.test(name)) return { kind: 'code' };
    return { kind: /^(?:(?:intense )?quote|block text|quotations)$/i.test(name) ? 'quote' : 'body' };
  }
}
