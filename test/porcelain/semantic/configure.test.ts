import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadProject } from '../../../plumbing/compiler/project.ts';
import { withProfile, writeProfile } from '../../../porcelain/semantic/configure.ts';
import { DEFAULT_PROFILE } from '../../../targets/local/semantic/profiles.ts';
import { MINIMAL_CONFIG, scratchFolder } from '../../support/cli.ts';

const profile = { ...DEFAULT_PROFILE, queryPrefix: 'query: #"é\n' };

test('every other line of lore.yaml stays as it was written', () => {
  const [head, tail] = ['# Ours\nversion: 1   # one\nsources: [ . ]\n', '\n# The name\nname:   test\n'];
  const enabled = withProfile(head, profile) + tail;
  expect(parse(enabled).semantic).toEqual(profile);
  expect(withProfile(enabled, DEFAULT_PROFILE)).toBe(withProfile(head, DEFAULT_PROFILE) + tail);
  expect(withProfile(enabled, undefined)).toBe(head + tail);
});

test.each([
  ['without a last line end', MINIMAL_CONFIG.trimEnd()],
  ['with CRLF and a BOM', `\ufeff${MINIMAL_CONFIG.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${MINIMAL_CONFIG}`, 'utf16le')],
  ['as JSON', '{"version": 1, "name": "test", "sources": ["."]}'],
  ['indented', MINIMAL_CONFIG.replace(/^(?=.)/gm, '  ')],
  ['between document marks', `---\n${MINIMAL_CONFIG}...\n`],
])('a lore.yaml saved %s takes the profile and gives it up', async (_, content) => {
  const root = scratchFolder();
  fs.writeFileSync(join(root, 'lore.yaml'), content);
  const undo = await writeProfile(root, profile);
  expect((await loadProject(root)).settings).toEqual({ sources: [''], semantic: profile });
  await writeProfile(root, undefined);
  expect((await loadProject(root)).settings).toEqual({ sources: [''] });
  undo();
  expect(fs.readFileSync(join(root, 'lore.yaml'))).toEqual(Buffer.from(content));
});
