import type { Locator } from '../contracts/common.ts';
import type { ContextTest, ExpectedPassage, Failure } from '../contracts/tests.ts';
import { oneLine } from '../one-line.ts';
import { pathMatcher } from '../search/filters.ts';
import { citationOf } from '../sources/locator.ts';

export interface Returned {
  text: string;
  locator: Locator;
  /** Of a search hit, from 1. */
  rank?: number;
}

export interface Answer {
  returned: Returned[];
  /** Such as "in the first 3 hits". */
  scope: string;
  /** What ranks too low to count. It is asked for only to explain a failure. */
  beyond?: () => Promise<Returned[]>;
}

/** One thing to look for, and how a report names it. */
interface Sought {
  name: string;
  matches(returned: Returned): boolean;
}

export const listOf = <Item>(value: Item | Item[] | undefined): Item[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

const comparable = (text: string): string => oneLine(text.normalize('NFKC').toLowerCase());
export const holds = (text: string, part: string): boolean => comparable(text).includes(comparable(part));

const soughtText = (part: string): Sought => ({ name: `the text "${part}"`, matches: ({ text }) => holds(text, part) });

export function isCitedAs({ heading, line, page, slide, sheet }: ExpectedPassage, locator: Locator): boolean {
  const { headingPath = [], lineStart = 0, lineEnd = lineStart } = locator;
  return (
    (heading === undefined || headingPath.some((title) => comparable(title) === comparable(heading))) &&
    (line === undefined || (lineStart <= line && line <= lineEnd)) &&
    (page === undefined || page === locator.page) &&
    (slide === undefined || slide === locator.slide) &&
    (sheet === undefined || sheet === locator.sheet)
  );
}

async function soughtSource(written: string | ExpectedPassage): Promise<Sought> {
  const expected = typeof written === 'string' ? { path: written } : written;
  const { path, ...details } = expected;
  const isPath = await pathMatcher(path);
  const described = Object.entries(details).map(([field, value]) => `${field} ${JSON.stringify(value)}`);
  return {
    name: described.length > 0 ? `${path} (${described.join(', ')})` : path,
    matches: ({ text, locator }) =>
      isPath(locator.relativePath) && isCitedAs(expected, locator) && holds(text, expected.text ?? ''),
  };
}

const eitherOf = (choices: Sought[]): Sought => ({
  name: choices.map(({ name }) => name).join(' or '),
  matches: (returned) => choices.some((choice) => choice.matches(returned)),
});

const sighting = ({ locator, rank }: Returned): string =>
  `${citationOf(locator)} ${rank ? `is hit ${rank}` : 'is quoted'}`;

/** Where `answer` departs from what `test` expects and forbids. */
export async function judgePassages({ expect = {}, forbid = {} }: ContextTest, answer: Answer): Promise<Failure[]> {
  const sources = (written: typeof expect.sources) => Promise.all(listOf(written).map(soughtSource));
  const wanted = [
    ...(await sources(expect.sources)),
    ...(expect.anyOf ? [eitherOf(await sources(expect.anyOf))] : []),
    ...listOf(expect.text).map(soughtText),
  ];
  const barred = [...(await sources(forbid.sources)), ...listOf(forbid.text).map(soughtText)];

  const missing = wanted.filter(({ matches }) => !answer.returned.some(matches));
  const beyond = (missing.length > 0 && (await answer.beyond?.())) || [];
  return [
    ...missing.map(({ name, matches }) => {
      const late = beyond.find(matches);
      return { expected: `${name} ${answer.scope}`, actual: late ? sighting(late) : 'it did not come back' };
    }),
    ...barred.flatMap(({ name, matches }) => {
      const found = answer.returned.find(matches);
      return found ? [{ expected: `not ${name} ${answer.scope}`, actual: sighting(found) }] : [];
    }),
  ];
}
