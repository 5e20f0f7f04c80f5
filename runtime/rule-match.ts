import picomatch from 'picomatch/posix.js';
import type { Settings } from '../objects/kinds/build.ts';
import { isWithin } from '../objects/names.ts';
import { keepingParentheses } from './glob.ts';

type Matcher = (path: string) => boolean;

/** `!(a)` is a glob of its own. */
export const withoutBar = (pattern: string): string => pattern.replace(/^!(?=[^(])/, '');

function anyOf(patterns: string[]): Matcher {
  if (patterns.length === 0) return () => false;
  const matchesGlob = picomatch(patterns.map(keepingParentheses), { dot: true, nonegate: true });
  return (path) => matchesGlob(path) || patterns.some((pattern) => isWithin(path, pattern));
}

/**
 * A pattern matches the path that it spells, brackets and all, and everything under a folder of that path. One that
 * begins with `!` takes back what the others match. `spellingsOf` gives the ways in which a path may be written.
 */
export function patternMatcher(patterns: string[], spellingsOf = (path: string) => [path]): Matcher {
  const isWanted = anyOf(patterns);
  const isBarred = anyOf(patterns.filter((pattern) => withoutBar(pattern) !== pattern).map(withoutBar));
  return (path) => {
    const spellings = spellingsOf(path);
    return spellings.some(isWanted) && !spellings.some(isBarred);
  };
}

/** The mounts of the sources that hold `path`, innermost first. */
export const mountsOf = (settings: Settings, path: string): string[] =>
  settings.sources.filter((mount) => mount !== '' && path.startsWith(`${mount}/`)).reverse();

/** For each rule, whether it matches a path, taken whole or within its source. */
export function ruleMatchers(settings: Settings): Matcher[] {
  const spellingsOf = (path: string) => [
    path,
    ...mountsOf(settings, path).map((mount) => path.slice(mount.length + 1)),
  ];
  return (settings.rules ?? []).map((rule) => patternMatcher(rule.match, spellingsOf));
}

/** A sentence for each rule that matches none of `paths`. */
export function unmatchedRules(settings: Settings, paths: string[]): string[] {
  return ruleMatchers(settings).flatMap((matches, index) =>
    paths.some(matches) ? [] : [`Rule ${index + 1} (${settings.rules?.[index]?.match.join(', ')}) matches no file.`],
  );
}
