import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { LoreError } from '../../../objects/errors.ts';
import { joinPath, normalisePath } from '../../../objects/names.ts';
import { readSettings } from '../settings-file.ts';
import { isNeverSource, isSecretShaped, isToolFolder } from './exclusions.ts';

export const IGNORE_FILES = ['.gitignore', '.loreignore'];

interface Layer {
  /** The folder of the ignore file, with a slash after it unless it is the root. */
  prefix: string;
  rules: Ignore;
  /** Matches every path that a rule could, and is far quicker to ask. */
  sieve?: RegExp;
  /** For `.loreignore`: the patterns after `!`, from the project's root. */
  wanted?: string[];
}

/** `search` is an ignored folder that holds something which `.loreignore` brings back. */
export type Verdict = 'keep' | 'search' | 'ignore' | 'secret';

const newRules = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });
const literally = (path: string): string => path.replace(/[\\*?[\]!# ]/g, '\\$&');

/** A path can match a pattern only if it holds the pattern's longest stretch of plain characters. */
function sieveOf(patterns: string[]): RegExp {
  const longest = (pattern: string) =>
    pattern.split(/\[.*|\\.|[^\w.-]/).reduce((best, stretch) => (stretch.length > best.length ? stretch : best));
  return new RegExp(patterns.map((pattern) => longest(pattern).replaceAll('.', '\\.')).join('|'));
}

/** It may be a link. Passing over a broken one would let in what its author meant to keep out. */
async function readIgnoreFile(name: string, absolute: string): Promise<string> {
  const text = await readSettings(name, absolute);
  if (text !== undefined || name.endsWith('.gitignore')) return text ?? '';
  throw new LoreError('LORE_E_SOURCE_UNREADABLE', `${name} is a link to nothing.`, 'Mend the link, or remove it.');
}

/** The ignore files in force in one folder: every `.loreignore` before any `.gitignore`, and the nearest first. */
export class IgnoreScope {
  static readonly empty = new IgnoreScope([]);
  readonly #layers: Layer[];

  private constructor(layers: Layer[]) {
    this.#layers = layers;
  }

  /** The scope inside the folder at `path`, given which ignore files it has. */
  async enter(absolute: string, path: string, files: string[]): Promise<IgnoreScope> {
    const prefix = path === '' ? '' : `${path}/`;
    const layers = [...this.#layers];
    for (const file of files) {
      const text = await readIgnoreFile(joinPath(path, file), join(absolute, file));
      const lines = text.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('#'));
      if (lines.length === 0) continue;
      const wanted = lines.flatMap((line) =>
        line.startsWith('!') ? normalisePath(prefix + line.slice(1).trim()) : [],
      );
      layers.unshift({
        prefix,
        rules: newRules().add(lines),
        sieve: sieveOf(lines),
        ...(file === '.loreignore' && { wanted }),
      });
    }
    return new IgnoreScope(layers.sort((a, b) => Number(!a.wanted) - Number(!b.wanted)));
  }

  /** For a folder that is kept although some layer ignores it: that layer must not hide all under it. */
  admit(path: string): IgnoreScope {
    return new IgnoreScope(
      this.#layers.map((layer) => {
        const folder = `${path.slice(layer.prefix.length)}/`;
        if (!layer.rules.ignores(folder)) return layer;
        return {
          ...layer,
          rules: newRules()
            .add(layer.rules)
            .add(`!/${literally(folder)}`),
        };
      }),
    );
  }

  /** For a folder that is only searched: all in it is ignored, unless an ignore file brings it back. */
  closed(path: string): IgnoreScope {
    const all = { prefix: `${path}/`, rules: newRules().add('*') };
    const lore = this.#layers.filter((layer) => layer.wanted);
    return new IgnoreScope([...lore, all]);
  }

  /** A project's `.gitignore` says nothing about a source outside it. */
  withoutGit(): IgnoreScope {
    return new IgnoreScope(this.#layers.filter((layer) => layer.wanted));
  }

  judge(path: string, name: string, isFolder: boolean): Verdict {
    if (isNeverSource(path, name, isFolder)) return 'ignore';
    if (this.#ignores(path, isFolder) ?? (isFolder && isToolFolder(name))) {
      return isFolder && this.#wants((pattern) => pattern.startsWith(`${path}/`)) ? 'search' : 'ignore';
    }
    return isSecretShaped(name) && !this.#wants((pattern) => pattern === path) ? 'secret' : 'keep';
  }

  #ignores(path: string, isFolder: boolean): boolean | undefined {
    for (const { prefix, rules, sieve } of this.#layers) {
      if (sieve && !sieve.test(path)) continue;
      const { ignored, unignored } = rules.test(path.slice(prefix.length) + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return undefined;
  }

  #wants(test: (pattern: string) => boolean): boolean {
    return this.#layers.some((layer) => layer.wanted?.some(test));
  }
}
