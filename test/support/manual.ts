import fs from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from './cli.ts';

export const PAGES = fs
  .globSync(['README.md', 'docs/*.md', 'spec/*.md', '.github/*.md'], { cwd: REPOSITORY })
  .map((page) => page.replaceAll('\\', '/'));

export const textOf = (page) => fs.readFileSync(join(REPOSITORY, page), 'utf8');

/** The fenced blocks of a page that are in one of `languages`, in order. */
export const blocksOf = (page, ...languages) =>
  [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter(([, language]) => languages.includes(language))
    .map(([, , text]) => text);
