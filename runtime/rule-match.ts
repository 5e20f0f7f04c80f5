import picomatch from 'picomatch/posix.js';
import type { Settings } from '../objects/kinds/build.ts';
import { isWithin } from '../objects/names.ts';
import { keepingParentheses } from './glob.ts';

type Matcher = (path: string) => boolean;

/** A pattern matches the path that it spells, brackets and all, and everything under a folder of that path. */
export function patternMatcher(patterns: string[]): Matcher {
  if (patterns.length === 0) return () => false;
  const matchesGlob = picomatch(patterns.map(keepingParentheses), { dot: true, nonegate: true });
  return (path) => matchesGlob(path) || patterns.some((pattern) => isWithin(path, pattern));
}

/** Names may begin with `!`, so `!old` is no exception where it stands alone or beside `old`. `!(a)` is a glob. */
export function exceptionsAmong(patterns: string[]): string[] {
  const marked = patterns.filter((pattern) => /^![^(]/.test(pattern));
  return marked.length === patterns.length ? [] : marked.filter((pattern) => !patterns.includes(pattern.slice(1)));
}

/**
 * Like `patternMatcher`, but `!pattern` takes back what the others match, unless the path itself is so named.
 * `spellingsOf` gives the ways in which a path may be written.
 */
export function selectionMatcher(patterns: string[], spellingsOf = (path: string) => [path]): Matcher {
  const exceptions = exceptionsAmong(patterns);
  const [isWanted, isSoNamed] = [patternMatcher(patterns), patternMatcher(exceptions)];
  const isExcepted = patternMatcher(exceptions.map((pattern) => pattern.slice(1)));
  return (path) => {
    const spellings = spellingsOf(path);
    return spellings.some(isWanted) && (!spellings.some(isExcepted) || spellings.some(isSoNamed));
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
  return (settings.rules ?? []).map((rule) => selectionMatcher(rule.match, spellingsOf));
}

/** A sentence for each rule that matches none of `paths`. */
export function unmatchedRules(settings: Settings, paths: string[]): string[] {
  return ruleMatchers(settings).flatMap((matches, index) =>
    paths.some(matches) ? [] : [`Rule ${index + 1} (${settings.rules?.[index]?.match.join(', ')}) matches no file.`],
  );
}
