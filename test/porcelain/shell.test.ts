import { expect, test } from 'vitest';
import { parseCommandLine } from '../../porcelain/shell/command-line.ts';
import { COMMANDS } from '../../porcelain/shell/commands.ts';
import { unsupportedNode } from '../../porcelain/shell/node-version.ts';
import { safeFor } from '../../porcelain/shell/terminal.ts';
import { folderWith, projectWith } from '../support/cli.ts';

const parse = async (name, ...argv) =>
  parseCommandLine(name, await COMMANDS.find((entry) => entry.name === name).load(), argv);

test.each([
  [['build', '--frozn'], 'lore build has no flag --frozn.'],
  [['build', '-m'], '--message needs a value: <text>.'],
  [['build', '-m', '--json'], '--message needs a value: <text>.'],
  [['build', '--frozen=no'], '--frozen takes no value.'],
  [['build', '-m', 'a', '-m', 'b'], '--message is given twice.'],
  [['build', 'docs'], 'lore build does not expect "docs".'],
  [['read'], 'lore read needs <path>.'],
])('%j is refused', (argv, message) => expect(parse(...argv)).rejects.toThrow(message));

test('text that looks like a flag or a number stays text', async () => {
  const input = await parse('search', '007', '-draft', '--force flag', '--limit', '3', '--', '--json');
  expect([input.arguments, input.text('limit')]).toEqual([['007', '-draft', '--force flag', '--json'], '3']);
});

test('every command has examples, and they use only its own flags', async () => {
  for (const entry of COMMANDS) {
    const { examples, flags = {} } = await entry.load();
    expect(examples.length, entry.name).toBeGreaterThan(0);
    const own = examples
      .flatMap((example) => example.split(/&&|\|+|\$\(/))
      .filter((part) => part.trim().startsWith(`lore ${entry.name} `));
    const used = own.flatMap((part) => part.match(/(?<= --)[a-z-]+/g) ?? []);
    expect(
      used.filter((flag) => !(flag in flags) && !['json', 'cwd'].includes(flag)),
      entry.name,
    ).toEqual([]);
  }
});

test('a failure has a code, a cause and a next step, and no stack trace', () => {
  const folder = folderWith();
  expect(folder.run(['status'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: `Error: There is no Lorepack project at or above ${folder.root}.\nRun \`lore init\` to create one. (LORE_E_NO_PROJECT)\n`,
  });
  expect(folder.failure('biuld')).toMatchObject({ status: 1, remediation: 'Did you mean `lore build`?' });
  expect(folder.lore('help', 'config', 'show')).toContain('lore config show --effective');
});

test('--cwd finds the project from a folder inside it, and colour follows the environment', () => {
  const project = projectWith({ 'docs/a.md': 'a' });
  project.lore('build');
  const status = (env, ...flags) =>
    project.run(['--cwd', project.path('docs'), 'status', ...flags], { cwd: project.home, env }).stdout;
  expect(status({ FORCE_COLOR: '1' })).toContain('\x1b[32mclean');
  expect(status({ FORCE_COLOR: '1' }, '--no-color')).toBe(status({}));
  expect(status({})).toContain('Sources  clean');
});

test('long output arrives whole through a pipe, and a closed pipe is no failure', async () => {
  const text = 'A line of the long file.\n'.repeat(30_000);
  const project = projectWith({ 'long.txt': text });
  project.lore('build');
  expect((await project.start(['read', 'long.txt']).ended).stdout).toBe(text);
  const { child, ended } = project.start(['read', 'long.txt']);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});

test('source text cannot drive a terminal', () => {
  expect(safeFor({ isTTY: true }, 'a\x1b]0;title\x07\x1b[2J\r\tb\n')).toBe('a\ufffd]0;title\ufffd\ufffd[2J\ufffd\tb\n');
});

test('an old Node is told its version and how to upgrade', () => {
  expect(unsupportedNode('24.14.9').message).toBe('Lorepack needs Node 24.15 or later, and this is Node 24.14.9.');
  expect(['24.15.0', '26.0.0'].map(unsupportedNode)).toEqual([undefined, undefined]);
});
