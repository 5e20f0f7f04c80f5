import fs from 'node:fs';
import { exceptionsAmong, patternMatcher, selectionMatcher } from '../../../runtime/rule-match.ts';
import type { Source } from '../project.ts';

/**
 * A pattern may be written from the project's folder, as a rule's may, unless the source holds a folder of its own
 * name. Gives the pattern as it would be written within the source.
 */
function withinSource(pattern: string, { absolute, mount }: Source): string {
  const bar = pattern.startsWith('!') ? '!' : '';
  if (mount === '' || !`${pattern}/`.startsWith(`${bar}${mount}/`)) return pattern;
  const [ownName] = mount.split('/');
  const names = fs.statSync(absolute).isDirectory() ? fs.readdirSync(absolute) : [];
  if (names.some((name) => name.normalize('NFC') === ownName)) return pattern;
  return bar + (pattern.slice(bar.length + mount.length + 1) || '**');
}

/** The `include` and `exclude` of one source, asked about paths within it. */
export class SourcePatterns {
  readonly includes: (path: string) => boolean;
  readonly #excludes: (path: string) => boolean;
  readonly #mount: string;
  /** The exclusions that nothing has matched so far, as they were written. */
  readonly #idle = new Map<string, (path: string) => boolean>();

  constructor(source: Source) {
    const include = source.include.map((pattern) => withinSource(pattern, source));
    // A list such as `[dist/**, build/**]` is not meant to empty the source `build`.
    const exclude = source.exclude.map((pattern) => withinSource(pattern, source).replace(/^\*\*$/, () => pattern));
    this.includes = include.length > 0 ? selectionMatcher(include) : () => true;
    this.#excludes = patternMatcher(exclude);
    this.#mount = source.mount;
    for (const [at, pattern] of exclude.entries()) this.#idle.set(source.exclude[at] ?? '', patternMatcher([pattern]));
    for (const pattern of exceptionsAmong(include))
      this.#idle.set(pattern, patternMatcher([pattern, pattern.slice(1)]));
  }

  excludes(path: string): boolean {
    for (const [pattern, matches] of this.#idle) if (matches(path)) this.#idle.delete(pattern);
    return this.#excludes(path);
  }

  /** A sentence for each exclusion that matched no path, since a mistyped one lets private files in. */
  warnings(): string[] {
    return [...this.#idle.keys()].map(
      (pattern) => `The pattern ${pattern} of the source ${this.#mount || '.'} leaves nothing out.`,
    );
  }
}
