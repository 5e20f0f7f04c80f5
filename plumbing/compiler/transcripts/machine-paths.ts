import { posix } from 'node:path';
import { isWithin } from '../../../objects/names.ts';
import { nameInBuild } from './format.ts';

const MAX_ROOTS = 16;
const MAX_PATH_LENGTH = 1000;

/** Also as JSON, a string in code and a URL write it. */
const SLASH = String.raw`(?:\\?/|\\{1,4}|%2[Ff]|%5[Cc])`;
/** Not within a longer path, but after an escaped line feed or a flag such as `-I`. */
const PATH_START = String.raw`(?:(?<![\w.~-])|(?<=\\[nrt]|\s-[A-Za-z]))`;
const NAME_END = String.raw`(?![\w-]|\.\w)`;
const DRIVE = '(?:[A-Za-z]:|(?:/mnt)?/[a-z]|/var)';
const USER_NAME = String.raw`[^\s\\/"'\x60:;,(){}<>[\]]+`;
/** `/home/feed` may be a route, so on Linux only a path that goes on is taken for a home folder. */
const ANY_HOME = new RegExp(
  `${PATH_START}(?:(?:${DRIVE}?${SLASH}Users|[A-Za-z]:${SLASH}users)${SLASH}${USER_NAME}|(?:/home/${USER_NAME}|/root)(?=/))`,
  'g',
);
const HOME_IN_ROOT = /\/(?:Users|home)\/[^/]+/;
const FOLDER_OF_CLAUDE_CODE = /(?<![\w-])(?:-|[A-Za-z]--)(?:Users|home|(?<=[\\/]-)root)-[A-Za-z0-9-]+/g;

/** One spelling for the paths of every system: slashes, no `..`, and the drive in upper case. */
const canonical = (path: string): string =>
  posix
    .normalize(path.replaceAll('\\', '/'))
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    .replace(/(?<=.)\/$/, '');

const isAbsolute = (path: string): boolean => /^(?:[\\/~]|[A-Za-z]:)/.test(path);

function patternOf(path: string): string {
  const steps = path.split('/').map((step) => step.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll(' ', '(?: |%20)'));
  return steps.join(SLASH).replace(/^[A-Z](?=:)/, (drive) => `[${drive}${drive.toLowerCase()}]`);
}

/** Without paths, it matches nothing. */
const anyOf = (paths: string[]): string => `(?:${paths.map(patternOf).join('|') || '(?!)'})`;

/** Takes out of text and paths what tells where on its machine a conversation took place. */
export class MachinePaths {
  /** The folder in which the conversation began, and any outside it to which it moved. */
  readonly roots: string[];
  readonly #underRoot: RegExp;
  /** The home folders that the roots lie in. Their names are known, so they are found wherever they stand. */
  readonly #ownHome: RegExp;
  /** The folders that Claude Code names after the roots. */
  readonly #namedAfterRoot: RegExp;

  constructor(roots: string[]) {
    this.roots = roots;
    const goesOn = String.raw`(${SLASH}(?=[^\s"'\x60)]))`;
    this.#underRoot = new RegExp(`${PATH_START}${anyOf(roots)}(?:${goesOn}|${NAME_END})`, 'g');
    const homes = roots.flatMap((root) => HOME_IN_ROOT.exec(root) ?? []);
    this.#ownHome = new RegExp(`(?:${PATH_START}${DRIVE})?${anyOf(homes)}${NAME_END}`, 'gi');
    const names = roots.map((root) => root.replace(/[^A-Za-z0-9]/g, '-'));
    this.#namedAfterRoot = new RegExp(String.raw`(?<=[\\/])${anyOf(names)}${NAME_END}`, 'g');
  }

  /** The same, once the conversation has been in `cwd`. */
  after(cwd: string): MachinePaths {
    const folder = canonical(cwd);
    const isNew = /^(?:[A-Z]:)?\/./.test(folder) && !this.roots.some((root) => isWithin(folder, root));
    const hasRoom = this.roots.length < MAX_ROOTS && folder.length <= MAX_PATH_LENGTH;
    return isNew && hasRoom ? new MachinePaths([...this.roots, folder]) : this;
  }

  /** Paths under a root become relative, and a home folder becomes `~`. */
  hideIn(text: string): string {
    return text
      .replace(this.#underRoot, (_, slash) => (slash ? '' : '.'))
      .replace(this.#ownHome, '~')
      .replace(ANY_HOME, '~')
      .replace(this.#namedAfterRoot, nameInBuild)
      .replace(FOLDER_OF_CLAUDE_CODE, nameInBuild);
  }

  /** Each of `steps` starts from the one before, unless it is absolute. Of a file elsewhere, only the name is kept. */
  fileAt(...steps: string[]): string {
    const start = Math.max(0, steps.findLastIndex(isAbsolute));
    const path = canonical(steps.slice(start).filter(Boolean).join('/'));
    const root = this.roots.find((candidate) => path.startsWith(`${candidate}/`));
    const hidden = root === undefined ? this.hideIn(path) : path.slice(root.length + 1);
    return (/^(?:\/|[A-Z]:)/.test(hidden) ? `.../${posix.basename(hidden)}` : hidden).slice(-MAX_PATH_LENGTH);
  }
}
