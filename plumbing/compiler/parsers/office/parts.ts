import { declaredTitle } from '../conversion/declared-title.ts';
import type { OfficePackage } from './package.ts';
import { child, type XmlElement } from './xml.ts';

/** The names of the parts of one type that `part` leads to, and that the package holds. */
export async function relatedParts(office: OfficePackage, part: string, type: string): Promise<string[]> {
  const related = (await office.relationships(part)).filter((found) => found.type === type && !found.external);
  return related.map(({ target }) => target).filter((target) => office.has(target));
}

export async function relatedTree(office: OfficePackage, part: string, type: string): Promise<XmlElement | undefined> {
  const [target] = await relatedParts(office, part, type);
  return target === undefined ? undefined : office.tree(target);
}

export const titleProperty = async (office: OfficePackage): Promise<string | undefined> =>
  declaredTitle(child(await relatedTree(office, '', 'core-properties'), 'title')?.text);

/** Newer content is stored twice, as a choice and a fallback. Only one may be read. */
export const chosenContent = (alternate: XmlElement): XmlElement[] =>
  (child(alternate, 'Choice') ?? child(alternate, 'Fallback'))?.children ?? [];

/** Whether a page's header or footer holds more than the page's number. */
export const saysMoreThanPage = (text: string): boolean =>
  /[^\s\d|\\./–—-]/.test(text.replace(/\b(?:page|of)\b/gi, ''));
