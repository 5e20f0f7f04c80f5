import { posix } from 'node:path';
import { isWithin } from '../../../objects/names.ts';
import { nameInBuild } from './format.ts';

const MAX_ROOTS = 16;
const MAX_PATH_LENGTH = 1000;

const PATH_START = String.raw`(?<![\w.~-])`;
const USER_NAME = String.raw`[^\s\\/"'\x60:;,(){}<>[\]]+`;
/** `/home/feed` may be a route, so on Linux only a path that goes on is taken for a home folder. */
const HOME = new RegExp(
  String.raw`${PATH_START}(?:(?:[A-Za-z]:|(?:/mnt)?/[a-z])?[\\/]{1,2}Users[\\/]{1,2}${USER_NAME}|(?:/home/${USER_NAME}|/root)(?=/))`,
  'g',
);
const FOLDER_OF_CLAUDE_CODE = /(?<=[\\/])(?:-|[A-Za-z]--)(?:Users|home|root)-[A-Za-z0-9-]+/g;

/** One spelling for the paths of every system: slashes, no `..`, and the drive in upper case. */
const canonical = (path: string): string =>
  posix
    .normalize(path.replaceAll('\\', '/'))
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    .replace(/(?<=.)\/$/, '');

const isAbsolute = (path: string): boolean => /^(?:[\\/~]|[A-Za-z]:)/.test(path);

function patternOf(root: string): string {
  const steps = root.split('/').map((step) => step.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  return steps.join(String.raw`[\\/]{1,2}`).replace(/^[A-Z](?=:)/, (drive) => `[${drive}${drive.toLowerCase()}]`);
}

/** Takes out of text and paths what tells where on its machine a conversation took place. */
export class MachinePaths {
  /** The folder in which the conversation began, and any outside it to which it moved. */
  readonly roots: string[];
  readonly #inText: RegExp | undefined;

  constructor(roots: string[]) {
    this.roots = roots;
    const anyRoot = `${PATH_START}(?:${roots.map(patternOf).join('|')})`;
    if (roots.length > 0) this.#inText = new RegExp(String.raw`${anyRoot}(?:([\\/]{1,2}(?=\S))|(?![\w-]|\.\w))`, 'g');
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
    const relative = this.#inText ? text.replace(this.#inText, (_, slash) => (slash ? '' : '.')) : text;
    return relative.replace(HOME, '~').replace(FOLDER_OF_CLAUDE_CODE, nameInBuild);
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
