import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { candidatesFor } from '../../../porcelain/completions/candidates.ts';
import { LORE, projectWith } from '../../support/cli.ts';

test.each([
  ['rollb', ['rollback']],
  ['help rollb', ['rollback']],
  ['--cwd build rollb', ['rollback']],
  ['--cwd ', []],
  ['wik', ['wiki']],
  ['wiki ', ['compile', 'lint', 'path', 'index']],
  ['wiki compile --w', ['--watch']],
  ['connect --yes c', ['claude-code', 'codex', 'cursor', 'claude-desktop']],
  ['connect --scope ', ['workspace', 'shared', 'user']],
  ['connect --scope user v', ['vscode']],
  ['connect vscode ', []],
  ['search x --build ', ['v1']],
  ['activate ', ['v1']],
  ['init ', []],
])('lore %j', async (line, expected) => {
  const words = line.split(' ');
  const candidates = await candidatesFor(words.slice(0, -1), words.at(-1), () => ['v1']);
  expect(candidates.map(({ text }) => text)).toEqual(expected);
});

test.skipIf(process.platform === 'win32')("bash completes the project's tags through the script", () => {
  const project = projectWith({ 'a.md': 'A' });
  project.lore('build');
  project.lore('tag', 'released');
  const script = `lore() { "$NODE" "$LORE" "$@"; }; eval "$(lore completions bash)"
    COMP_WORDS=(lore diff re); COMP_CWORD=2; _lore; echo "\${COMPREPLY[@]}"`;
  const env = { ...project.env, NODE: process.execPath, LORE };
  expect(execFileSync('/bin/bash', ['-c', script], { cwd: project.root, env, encoding: 'utf8' })).toBe('released\n');
  expect(project.failure('completions', 'tcsh').remediation).toContain('bash, zsh, fish');
});
