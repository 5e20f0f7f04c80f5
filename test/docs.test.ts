import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseCommandLine } from '../porcelain/shell/command-line.ts';
import { COMMANDS } from '../porcelain/shell/commands.ts';
import { folderWith, LORE, REPOSITORY } from './support/cli.ts';

const PAGES = fs.globSync(['README.md', 'docs/*.md', 'spec/*.md', '.github/*.md'], { cwd: REPOSITORY });
const textOf = (page) => fs.readFileSync(join(REPOSITORY, page), 'utf8');
const scriptsOf = (page) => [...textOf(page).matchAll(/```sh\n(.*?)```/gs)].map(([, script]) => script);

/** These need a server, a client, an account, a model or a script's variables. Their own suites run them. */
const NEEDS_MORE =
  /\b(npm|npx|curl|set -eu)\b|lore (dev|serve|connect|deploy|target|enhance|wiki)\b|--target|--mode|--role|[<$]\w/;

function example() {
  const project = folderWith();
  fs.cpSync(join(REPOSITORY, 'fixtures/product-research'), project.root, { recursive: true });
  return project;
}

/** Stands real things in for the ones that the manual makes up. */
function madeReal(script, project) {
  const chunk = () => project.json('search', 'REQ-014').hits[0].id;
  return script
    .replace('/mnt/team/handbook', join(project.home, 'remote'))
    .replace('lore remote add origin https://example.com/handbook', 'lore tag stable && lore push')
    .replace('docs/refunds.md 3fa9c2d1', () => `requirements/v2.md ${chunk()}`)
    .replace('lore_b7f2a9c1d4e8', () => project.json('status').buildId);
}

const runnable = PAGES.map((page) => [page, scriptsOf(page).filter((script) => !NEEDS_MORE.test(script))]);

test.skipIf(process.platform === 'win32').each(runnable.filter(([, scripts]) => scripts.length > 0))(
  'the commands in %s run',
  (_, scripts) => {
    const project = example();
    project.lore('build');
    for (const script of scripts) {
      const text = `set -e\nlore() { "${process.execPath}" "${LORE}" "$@"; }\n${madeReal(script, project)}`;
      const { status, stderr } = spawnSync('/bin/sh', ['-c', text], { cwd: project.root, env: project.env });
      expect(status, `${script}\n${stderr}`).toBe(0);
    }
  },
);

test('every command that the manual shows exists, with the flags that it is given', async () => {
  const faults = [];
  for (const page of PAGES) {
    const inline = textOf(page).match(/(?<=`)lore [a-z][^`\n]*(?=`)/g) ?? [];
    const scripted = scriptsOf(page).flatMap((script) => script.match(/\blore [a-z][^#|&>)\n]*/g) ?? []);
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

test('every link in the manual leads to a file', () => {
  const links = PAGES.flatMap((page) =>
    [
      ...textOf(page)
        .replace(/```.*?```|`[^`\n]*`/gs, '')
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.length).toBeGreaterThan(30);
  expect(links.filter((link) => !fs.existsSync(join(REPOSITORY, link)))).toEqual([]);
});
