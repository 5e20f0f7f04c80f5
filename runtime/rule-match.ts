import picomatch from 'picomatch/posix.js';
import type { Settings } from '../objects/kinds/build.ts';
import { isWithin } from '../objects/names.ts';
import { keepingParentheses } from './glob.ts';

/** A pattern matches the path that it spells, brackets and all, and everything under a folder of that path. */
export function patternMatcher(patterns: string[]): (path: string) => boolean {
  const matchesGlob = picomatch(patterns.map(keepingParentheses), { dot: true, nonegate: true });
  return (path) => matchesGlob(path) || patterns.some((pattern) => isWithin(path, pattern));
}

/** The mounts of the sources that hold `path`, innermost first. */
export const mountsOf = (settings: Settings, path: string): string[] =>
  settings.sources.filter((mount) => mount !== '' && path.startsWith(`${mount}/`)).reverse();

/** For each rule, whether it matches a path, taken whole or within its source. */
export function ruleMatchers(settings: Settings): ((path: string) => boolean)[] {
  return (settings.rules ?? []).map((rule) => {
    const matches = patternMatcher(rule.match);
    return (path) => matches(path) || mountsOf(settings, path).some((mount) => matches(path.slice(mount.length + 1)));
  });
}

/** A sentence for each rule that matches none of `paths`. */
export function unmatchedRules(settings: Settings, paths: string[]): string[] {
  return ruleMatchers(settings).flatMap((matches, index) =>
    paths.some(matches) ? [] : [`Rule ${index + 1} (${settings.rules?.[index]?.match.join(', ')}) matches no file.`],
  );
}
