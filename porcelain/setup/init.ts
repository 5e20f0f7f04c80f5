import fs from 'node:fs';
import { basename, join } from 'node:path';
import { stringify } from 'yaml';
import { ifPresent, replaceDurably } from '../../objects/store/disk.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { CONFIG_FILE, CONFIG_VERSION } from '../../plumbing/compiler/config.ts';
import { STORE_FOLDER } from '../../plumbing/repository.ts';

const LOREIGNORE = `# Files to leave out of builds, written as in .gitignore.
# .gitignore files apply too; "!path" here brings back a file that they exclude.
`;

export interface InitOptions {
  name?: string | undefined;
  /** Replace an existing `lore.yaml`, after saving a copy of it. */
  force?: boolean | undefined;
}

export interface InitStep {
  path: string;
  action: 'created' | 'updated' | 'replaced' | 'kept';
}

const contentOf = (path: string): Buffer | undefined => ifPresent(() => fs.readFileSync(path));

function createFile(root: string, path: string, content: string, replace = false): InitStep {
  const existing = contentOf(join(root, path));
  if (existing && (!replace || existing.toString() === content)) return { path, action: 'kept' };
  if (existing) replaceDurably(join(root, `${path}.lore-backup`), existing);
  replaceDurably(join(root, path), content);
  return { path, action: existing ? 'replaced' : 'created' };
}

/** The store also ignores itself, so a `.gitignore` that is not plain bytes (UTF-16) can safely be left alone. */
function ignoreStoreInGit(root: string): InitStep {
  const path = '.gitignore';
  const text = contentOf(join(root, path))?.toString('latin1');
  if (text === undefined) return createFile(root, path, `${STORE_FOLDER}/\n`);
  if (text.includes('\0') || /^(?:\xef\xbb\xbf)?\/?\.lore\/?\s*$/m.test(text)) return { path, action: 'kept' };
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  fs.appendFileSync(join(root, path), `${text === '' || text.endsWith('\n') ? '' : newline}${STORE_FOLDER}/${newline}`);
  return { path, action: 'updated' };
}

/** Makes `root` a project whose source is the folder itself. What is there already is kept. */
export function initProject(root: string, { name, force }: InitOptions = {}): InitStep[] {
  if (fs.statSync(root, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw invalidArgument(`${root} is a file, not a folder.`, 'Name the folder that holds your documents.');
  }
  fs.mkdirSync(root, { recursive: true });
  const config = {
    version: CONFIG_VERSION,
    name: name || basename(root).normalize('NFC') || 'project',
    sources: ['.'],
  };
  return [
    createFile(root, CONFIG_FILE, stringify(config), force),
    createFile(root, '.loreignore', LOREIGNORE),
    ignoreStoreInGit(root),
  ];
}
