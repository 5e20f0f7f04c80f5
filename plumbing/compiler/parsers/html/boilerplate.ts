import { attribute, type ChildNode, type Element, find, headingDepth, isElement, textOf } from './dom.ts';

const NEVER_TEXT = new Set(
  'script style template title iframe datalist rp rt noembed desc defs metadata ix:header'.split(' '),
);
const NAVIGATION_ROLES = new Set(['navigation', 'search', 'menu', 'menubar', 'toolbar']);
const NAVIGATION_NAME =
  /(?:^|[\s_-])(?:(?:top|main|side|sub|site|global)?(?:nav|navbar|navbox|navigation|menu)|sidebar|breadcrumbs?|toc|pagination|pager|footer|masthead|skip|jump|share|catlinks)(?:$|[\s_-])/i;
/** DocBook and Texinfo predate the `nav` element. */
const GENERATED_NAVIGATION = /(?:^|\s)(?:navheader|navfooter|nav-panel)(?:$|\s)/;
const CONTROL_NAME =
  /(?:^|\s)(?:headerlink|hash-link|mw-editsection|mw-cite-backlink|katex-html|linenos|lineno|line-numbers-rows|mwe-math-fallback-image-\w+)(?:$|\s)/;
const PAGE_FURNITURE = new Set(['header', 'footer', 'aside', 'banner', 'contentinfo', 'complementary']);
const CONTAINERS = new Set('div ul ol dl table section form header footer aside center details'.split(' '));
/** Less text than this makes a page that only its scripts would fill. */
const EMPTY_PAGE_CHARACTERS = 200;

interface Measure {
  characters: number;
  linked: number;
}

const nameOf = (element: Element): string => `${attribute(element, 'id') ?? ''} ${attribute(element, 'class') ?? ''}`;
const roleOf = (element: Element): string => attribute(element, 'role') ?? element.tagName;
const isMain = (element: Element): boolean => roleOf(element) === 'main';
const isContent = (element: Element): boolean => isMain(element) || element.tagName === 'article';
/** An address or a telephone number is a fact, and leads to no other page. */
const isLink = (element: Element): boolean =>
  element.tagName === 'a' && attribute(element, 'href')?.search(/^(?:mailto|tel):/i) === -1;
const lengthOf = (node: ChildNode): number => textOf(node).replace(/\s+/g, '').length;

/** Code, and the small controls that generators put beside headings, formulas and listings. */
function isMachinery(element: Element): boolean {
  if (element.tagName === 'script' && attribute(element, 'type')?.startsWith('math/tex')) return false;
  if (NEVER_TEXT.has(element.tagName)) return true;
  const isPermalink = element.tagName === 'a' && /^\s*[#¶§↩\u200b]\ufe0e?\s*$/.test(textOf(element));
  if (isPermalink || (element.tagName === 'button' && /^\s*copy(?: code)?\s*$/i.test(textOf(element)))) return true;
  // Some generators give the permalink's class to a link around the heading's own words.
  return CONTROL_NAME.test(nameOf(element)) && (element.tagName !== 'a' || lengthOf(element) <= 1);
}

function remove(element: Element, unwanted: (candidate: Element) => boolean): void {
  element.childNodes = element.childNodes.filter((node) => !(isElement(node) && unwanted(node)));
  for (const node of element.childNodes) if (isElement(node)) remove(node, unwanted);
}

function measure(element: Element, measures: Map<Element, Measure>): Measure {
  const total = { characters: 0, linked: 0 };
  for (const node of element.childNodes) {
    const part = isElement(node) ? measure(node, measures) : { characters: lengthOf(node), linked: 0 };
    total.characters += part.characters;
    total.linked += part.linked;
  }
  if (isLink(element) || element.tagName === 'button') total.linked = total.characters;
  measures.set(element, total);
  return total;
}

/**
 * Navigation is what the markup calls so, or a block made mostly of links that is named like a menu or lies in the
 * frame around the content. Prose is never dropped for where it stands.
 */
function navigationIn(root: Element, measures: Map<Element, Measure>): Set<Element> {
  const found = new Set<Element>();
  const pageCharacters = measures.get(root)?.characters ?? 0;
  const visit = (element: Element, inFrame: boolean, inContent: boolean): void => {
    const { characters = 0, linked = 0 } = measures.get(element) ?? {};
    const role = roleOf(element);
    const content = inContent || isContent(element);
    const frame = !content && (inFrame || PAGE_FURNITURE.has(role));
    const declared =
      element.tagName === 'nav' || NAVIGATION_ROLES.has(role) || GENERATED_NAVIGATION.test(nameOf(element));
    const suspect = frame && CONTAINERS.has(element.tagName);
    const named = (CONTAINERS.has(element.tagName) || isLink(element)) && NAVIGATION_NAME.test(nameOf(element));
    const mostlyLinks = linked > characters * 0.7 && characters - linked < EMPTY_PAGE_CHARACTERS;
    // Navigation that was never closed holds the rest of the page.
    const holdsPage = characters - linked > Math.max(pageCharacters / 2, EMPTY_PAGE_CHARACTERS);
    if (declared ? !holdsPage : (suspect || named) && mostlyLinks) {
      const holdsContent = (inner: Element) => isContent(inner) || (!declared && headingDepth(inner) === 1);
      if (!isContent(element) && !find(element, holdsContent)) return void found.add(element);
    }
    for (const node of element.childNodes) if (isElement(node)) visit(node, frame, content);
  };
  visit(root, find(root, isMain) !== undefined, false);
  return found;
}

/** Takes scripts and navigation out of a page. One that holds nothing but navigation keeps it. */
export function removeBoilerplate(root: Element): void {
  remove(root, isMachinery);
  const measures = new Map<Element, Measure>();
  const { characters } = measure(root, measures);
  const navigation = navigationIn(root, measures);
  const dropped = [...navigation].reduce((sum, element) => sum + (measures.get(element)?.characters ?? 0), 0);
  if (dropped < characters) remove(root, (element) => navigation.has(element));
  const left = characters - dropped;
  remove(root, (element) => element.tagName === 'noscript' && left - lengthOf(element) >= EMPTY_PAGE_CHARACTERS);
}
