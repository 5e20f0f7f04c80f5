import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseCommandLine } from '../porcelain/shell/command-line.ts';
import { COMMANDS } from '../porcelain/shell/commands.ts';
import { REPOSITORY } from './support/cli.ts';
import { blocksOf, PAGES, textOf } from './support/manual.ts';

test('every command that the manual shows exists, with the flags that it is given', async () => {
  const faults = [];
  for (const page of PAGES) {
    const inline = textOf(page).match(/(?<=`)lore [a-z][^`\n]*(?=`)/g) ?? [];
    const scripted = blocksOf(page, 'sh').flatMap((script) => script.match(/\blore [a-z][^#|&>)\n]*/g) ?? []);
    for (const line of [...inline, ...scripted]) {
      const words = line
        .replace(/"[^"]*"|'[^']*'/g, 'text')
        .split(/\s+/)
        .slice(1);
      const named = (count) =>
        COMMANDS.find(({ name, aliases }) => [name, ...aliases].includes(words.slice(0, count).join(' ')));
      const entry = named(2) ?? named(1);
      if (!entry && !COMMANDS.some(({ name }) => name.startsWith(`${words[0]} `))) faults.push(`${page}: ${line}`);
      for (const flag of entry ? words.filter((word) => /^--[a-z-]+$/.test(word)) : []) {
        try {
          parseCommandLine(entry.name, await entry.load(), [flag]);
        } catch (error) {
          if (/has no flag/.test(error.message)) faults.push(`${page}: ${line}`);
        }
      }
    }
  }
  expect(faults).toEqual([]);
});

const proseOf = (page) => textOf(page).replace(/^```.*?^```$/gms, '');

/** As GitHub derives them from headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads to a file, and to a heading that it has', () => {
  const links = PAGES.flatMap((page) =>
    [
      ...proseOf(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g),
    ].map(([, target, anchor]) => ({ page, file: target ? join(dirname(page), target) : page, anchor })),
  );
  const leads = ({ file, anchor }) =>
    fs.existsSync(join(REPOSITORY, file)) && (!anchor || anchorsOf(file).includes(anchor));
  expect(links.filter(({ anchor }) => anchor).length).toBeGreaterThan(20);
  expect(links.filter((link) => !leads(link))).toEqual([]);
});
