import { patternMatcher, withoutBar } from '../../../runtime/rule-match.ts';
import type { Source } from '../project.ts';

/** A pattern may be written from the project's folder, as a rule's may. */
function readingsOf(pattern: string, mount: string): string[] {
  const bare = withoutBar(pattern);
  const bar = pattern.slice(0, -bare.length);
  return bare.startsWith(`${mount}/`) ? [pattern, bar + bare.slice(mount.length + 1)] : [pattern];
}

/** The `include` and `exclude` of one source, asked about paths within it. */
export class SourcePatterns {
  readonly includes: (path: string) => boolean;
  readonly #excludes: (path: string) => boolean;
  readonly #mount: string;
  /** The exclusions that nothing has matched so far. */
  readonly #idle: Map<string, (path: string) => boolean>;

  constructor({ include, exclude, mount }: Source) {
    const matcherOf = (patterns: string[]) => patternMatcher(patterns.flatMap((each) => readingsOf(each, mount)));
    this.includes = include.length > 0 ? matcherOf(include) : () => true;
    this.#excludes = exclude.length > 0 ? matcherOf(exclude) : () => false;
    this.#mount = mount;
    this.#idle = new Map(exclude.map((pattern) => [pattern, matcherOf([withoutBar(pattern)])]));
  }

  excludes(path: string): boolean {
    for (const [pattern, matches] of this.#idle) if (matches(path)) this.#idle.delete(pattern);
    return this.#excludes(path);
  }

  /** A sentence for each exclusion that matched no path, since a mistyped one lets private files in. */
  idleExclusions(): string[] {
    return [...this.#idle.keys()].map(
      (pattern) => `The exclusion ${pattern} of the source ${this.#mount || '.'} matches nothing.`,
    );
  }
}
