import { integer } from '../conversion/numerals.ts';
import type { Omission } from '../office/omissions.ts';
import { attributeOf, child, childrenNamed, type XmlElement } from '../office/xml.ts';
import { spellNumber } from './number-formats.ts';
import { isOn, type Styles, settingOf } from './styles.ts';

const LEVELS = 9;

export interface ListLabel {
  level: number;
  /** As Word shows it, such as `2.1` or `(a)`. Empty for a bullet. */
  text: string;
}

const indexBy = (elements: XmlElement[], key: string) =>
  new Map(elements.map((element) => [attributeOf(element, key), element]));

const atLevel = (parent: XmlElement | undefined, name: string, level: number) =>
  childrenNamed(parent, name).find((element) => integer(attributeOf(element, 'ilvl')) === level);

/** Counts automatic numbers, which Word computes on display and never stores. Ask for paragraphs in order. */
export class Numbering {
  readonly #lists: Map<string | undefined, XmlElement>;
  readonly #definitions: Map<string | undefined, XmlElement>;
  /** Lists that share a definition count on from each other, unless they override its start. */
  readonly #counters = new Map<XmlElement, (number | undefined)[]>();
  readonly #usedOverrides = new Set<XmlElement>();
  readonly #styles: Styles;
  readonly #omissions: Set<Omission>;

  constructor(root: XmlElement | undefined, styles: Styles, omissions: Set<Omission>) {
    this.#lists = indexBy(childrenNamed(root, 'num'), 'numId');
    this.#definitions = indexBy(childrenNamed(root, 'abstractNum'), 'abstractNumId');
    this.#styles = styles;
    this.#omissions = omissions;
  }

  next(properties: XmlElement | undefined): ListLabel | undefined {
    const id = settingOf(this.#styles.property(properties, 'numPr', 'numId'));
    const list = id === undefined || id === '0' ? undefined : this.#lists.get(id);
    const definition = list && this.#definitionOf(list);
    if (!definition) return undefined;
    const level = this.#levelOf(properties, definition);
    const formatAt = (at: number) => child(atLevel(list, 'lvlOverride', at), 'lvl') ?? atLevel(definition, 'lvl', at);
    const overrideAt = (at: number) => child(atLevel(list, 'lvlOverride', at), 'startOverride');
    const startAt = (at: number) => integer(settingOf(overrideAt(at)) ?? settingOf(formatAt(at), 'start')) ?? 0;

    const counters = this.#counters.get(definition) ?? [];
    this.#counters.set(definition, counters);
    const override = overrideAt(level);
    const previous = override && !this.#usedOverrides.has(override) ? undefined : counters[level];
    if (override) this.#usedOverrides.add(override);
    counters[level] = previous === undefined ? startAt(level) : previous + 1;
    for (let above = 0; above < level; above++) counters[above] ??= startAt(above);
    for (let below = level + 1; below < counters.length; below++) {
      if (level < (integer(settingOf(formatAt(below), 'lvlRestart')) ?? below)) counters[below] = undefined;
    }

    const format = formatAt(level);
    if (!format || settingOf(format, 'numFmt') === 'bullet') return { level, text: '' };
    const text = (settingOf(format, 'lvlText') ?? '').replace(/%([1-9])/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const system = settingOf(formatAt(at), 'numFmt') ?? 'decimal';
      const isPlain = system === 'bullet' || (isOn(child(format, 'isLgl')) && system !== 'decimalZero');
      return this.#spell(isPlain ? 'decimal' : system, counters[at] ?? startAt(at));
    });
    return text.trim() === '' ? undefined : { level, text: text.trim() };
  }

  #spell(system: string, value: number): string {
    const spelled = spellNumber(system, value);
    if (spelled === undefined) this.#omissions.add('numbering-approximated');
    return spelled ?? String(value);
  }

  /** A definition may only point to a list style, whose own list holds the levels. */
  #definitionOf(list: XmlElement): XmlElement | undefined {
    const own = (of: XmlElement | undefined) => this.#definitions.get(settingOf(of, 'abstractNumId') ?? '');
    const [style] = this.#styles.lineage(settingOf(own(list), 'numStyleLink'));
    return own(this.#lists.get(settingOf(style, 'pPr', 'numPr', 'numId') ?? '')) ?? own(list);
  }

  #levelOf(properties: XmlElement | undefined, definition: XmlElement): number {
    const style = settingOf(properties, 'pStyle');
    const tied = style && childrenNamed(definition, 'lvl').find((level) => settingOf(level, 'pStyle') === style);
    const level =
      settingOf(properties, 'numPr', 'ilvl') ??
      (tied ? attributeOf(tied, 'ilvl') : settingOf(this.#styles.property(properties, 'numPr', 'ilvl')));
    return Math.min(Math.max(integer(level) ?? 0, 0), LEVELS - 1);
  }
}
