import { LoreError } from '../../objects/errors.ts';
import type { Rule, Settings } from '../../objects/kinds/build.ts';
import type { JsonMap } from '../../objects/kinds/fields.ts';
import { DEFAULT_AUTHORITY, type Standing } from '../../objects/kinds/tree.ts';
import { compareText, joinPath } from '../../objects/names.ts';
import { mountsOf, ruleMatchers } from '../../runtime/rule-match.ts';

/** The ordered rules of a project. Later rules override earlier ones, and their `supersedes` lists add up. */
export class Rules {
  readonly #settings: Settings;
  readonly #matchers: ((path: string) => boolean)[];

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#matchers = ruleMatchers(settings);
  }

  matching(path: string): Rule[] {
    return this.#settings.rules?.filter((_, index) => this.#matchers[index]?.(path)) ?? [];
  }

  readOptions(path: string): JsonMap {
    return Object.fromEntries(this.matching(path).flatMap((rule) => Object.entries(rule.read ?? {})));
  }

  /**
   * `exists` tells which paths the build has, since a superseded file must be one of them. Rules apply over what a
   * note has `declared`.
   */
  standing(path: string, exists: (path: string) => boolean, declared?: Partial<Standing>): Standing {
    const standing: Standing = { status: 'active', authority: DEFAULT_AUTHORITY, supersedes: [], ...declared };
    for (const rule of this.matching(path)) {
      standing.status = rule.status ?? standing.status;
      standing.authority = rule.authority ?? standing.authority;
      const targets = (rule.supersedes ?? [])
        .map((written) => ({ written, target: this.#resolveTarget(path, written, exists) }))
        // A glob may well cover the file that it supersedes. Naming a file as its own successor is a cycle.
        .filter(({ written, target }) => target !== path || rule.match.includes(written))
        .map(({ target }) => target);
      standing.supersedes = [...new Set([...(rule.replace ? [] : standing.supersedes), ...targets])].sort(compareText);
    }
    return standing;
  }

  #resolveTarget(path: string, written: string, exists: (path: string) => boolean): string {
    const target = [...mountsOf(this.#settings, path), ''].map((mount) => joinPath(mount, written)).find(exists);
    if (target !== undefined) return target;
    throw new LoreError(
      'LORE_E_RULE_INVALID',
      `A rule says that ${path} supersedes ${written}, which is not among the sources.`,
      'Correct the path in lore.yaml, or remove it from `supersedes`.',
    );
  }
}

/** Takes, by path, the paths that each file supersedes. */
export function refuseCycles(supersedes: Map<string, string[]>): void {
  const cleared = new Set<string>();
  const visit = (path: string, trail: string[]): void => {
    if (cleared.has(path)) return;
    if (trail.includes(path)) {
      const cycle = [...trail.slice(trail.indexOf(path)), path].join(' supersedes ');
      throw new LoreError(
        'LORE_E_RULE_INVALID',
        `Supersession runs in a cycle: ${cycle}.`,
        'Remove one of these links.',
      );
    }
    for (const target of supersedes.get(path) ?? []) visit(target, [...trail, path]);
    cleared.add(path);
  };
  for (const path of supersedes.keys()) visit(path, []);
}
