import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commandEvents } from '../../../../plumbing/compiler/transcripts/commands.ts';
import { MachinePaths } from '../../../../plumbing/compiler/transcripts/machine-paths.ts';
import { CLAUDE_FILE, CODEX_FILE, fixture, line, readTranscript } from '../../../support/transcripts.ts';

const paragraphs = (...texts) => `${texts.join('\n\n')}\n\n`;

test('Claude Code: what was said and touched, without thinking, output or what the agent adds', async () => {
  const { text, turns, artifact } = await readTranscript(fixture(CLAUDE_FILE));
  expect(text).toBe(
    paragraphs(
      'User, 2026-03-02 09:00 UTC:',
      'Carts vanish on restart. Where should src/cart.ts keep them?',
      'Assistant, 2026-03-02 09:00 UTC:',
      'I will read the store first.',
      '## Decision',
      'Carts go in Postgres, not Redis, because they must outlive a restart.',
      'Read: src/cart.ts',
      'Edited: src/store/carts.ts',
      'User, 2026-03-04 14:30 UTC:',
      'Connect with postgres://shop:[masked]@db.example/shop. How long do carts live?',
      'User, 2026-03-04 14:31 UTC:',
      'When should a cart expire? After thirty days',
      'Assistant, 2026-03-04 14:31 UTC:',
      'Carts now expire after thirty days.',
      'Edited: jobs/expire.ts',
      'User, 2026-03-04 14:31 UTC:',
      'Run it at night.',
      'User, 2026-03-04 14:40 UTC:',
      '/compact keep decisions',
      'Summary, 2026-03-04 14:40 UTC:',
      'So far: carts are in Postgres and expire nightly.',
    ),
  );
  expect(turns[1]).toEqual({
    role: 'assistant',
    time: '2026-03-02T09:00:09.000Z',
    read: ['src/cart.ts'],
    edited: ['src/store/carts.ts'],
  });
  expect(artifact).toMatchObject({
    title: 'Where carts live',
    frontMatter: { agent: 'claude-code', branch: 'cart-cache' },
    warnings: [{ code: 'secrets-masked', message: 'Masked 1 secret-shaped string.' }],
  });
});

test('Codex: each message once, with the files of commands and patches', async () => {
  const { text, artifact } = await readTranscript(fixture(CODEX_FILE));
  expect(text).toBe(
    paragraphs(
      'User, 2026-03-09 08:00 UTC:',
      'Should tax be rounded by line or by invoice?',
      'Assistant, 2026-03-09 08:00 UTC:',
      'Tax is rounded once, by invoice. See src\\tax.ts.',
      'Read: src/tax.ts',
      'Edited: src/tax.ts, test/tax.test.ts',
    ),
  );
  expect(artifact).toMatchObject({ title: 'Should tax be rounded by line or by invoice?', warnings: [] });
});

test('the oldest Codex files have no envelope', async () => {
  const message = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
  const records = [
    { id: 'a', timestamp: '2025-08-01T10:00:00+02:00', instructions: null },
    { record_type: 'state' },
    message('user', '<environment_context><cwd>/srv/shop</cwd></environment_context>'),
    message('user', 'Fix /srv/shop/a.ts'),
    { type: 'function_call', name: 'shell', arguments: '{"command":["apply_patch","*** Delete File: a.ts"]}' },
  ];
  const { text, artifact } = await readTranscript(records.map((record) => JSON.stringify(record)).join('\n'));
  expect(text).toBe(
    paragraphs('User, 2025-08-01 08:00 UTC:', 'Fix a.ts', 'Assistant, 2025-08-01 08:00 UTC:', 'Edited: a.ts'),
  );
  expect(artifact.warnings).toEqual([]);
});

test('toolOutput adds commands and their output as turns of their own', async () => {
  const claude = await readTranscript(fixture(CLAUDE_FILE), { toolOutput: true });
  expect(claude.text).toContain('Tool, 2026-03-02 09:00 UTC:\n\n1\tconst marmalade');
  const codex = await readTranscript(fixture(CODEX_FILE), { toolOutput: true });
  expect(codex.text).toContain("$ sed -n '1,80p' tax.ts");
  expect(codex.text).toContain('UTC:\n\nconst quince = 0.2;\n');
});

test('lines that cannot be read are counted, and cost nothing else', async () => {
  const bad = ['{"type":"user",', '42', '{"type":"hologram"}', '{"type":"user","message":7}', ''].join('\n');
  const { turns, artifact } = await readTranscript(`${line('user', 'One')}${bad}\n${line('user', 'Two')}{"type":"us`);
  expect(turns).toHaveLength(2);
  expect(artifact.warnings).toEqual([
    {
      code: 'lines-skipped',
      message: 'Skipped 5 lines: 2 malformed, 2 of an unknown type, 1 half-written at the end.',
    },
  ]);
});

test('no value in any field of a record fails the file', async () => {
  const records = (fixture(CLAUDE_FILE) + fixture(CODEX_FILE)).trim().split('\n');
  const spoil = fc.tuple(fc.constantFrom(...records), fc.nat(24), fc.oneof(fc.jsonValue(), fc.constant('\ud800\0')));
  await fc.assert(
    fc.asyncProperty(fc.array(spoil, { minLength: 20, maxLength: 40 }), async (spoilt) => {
      const lines = spoilt.map(([record, field, value]) => {
        let at = 0;
        return JSON.stringify(JSON.parse(record, (_, own) => (at++ === field ? value : own)));
      });
      const { text } = await readTranscript(lines.join('\n'), { toolOutput: true });
      expect(text.isWellFormed() && !text.includes('\0')).toBe(true);
    }),
    { numRuns: 50 },
  );
});

test.each([
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['an offset for Z', (text) => text.replaceAll('T08:00', 'T09:00').replaceAll('.000Z', '+0100')],
  ['no last line feed', (text) => text.trimEnd()],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('a copy with %s reads the same', async (_, save) => {
  const [clean, saved] = [await readTranscript(fixture(CODEX_FILE)), await readTranscript(save(fixture(CODEX_FILE)))];
  expect([saved.artifact.root, saved.artifact.warnings]).toEqual([clean.artifact.root, []]);
});

test('bytes that are not UTF-8 are reported', async () => {
  const { artifact } = await readTranscript(Buffer.from(line('user', 'café'), 'latin1'));
  expect(artifact.warnings.map(({ code }) => code)).toEqual(['encoding-invalid']);
});

test("the assistant's turn ends at midnight, after a long time, and at a great length", async () => {
  const at = (time, text = 'Working.') => line('assistant', text, { timestamp: `2026-03-${time}Z` });
  const times = [at('01T23:58'), at('01T23:59'), at('02T00:01'), at('02T00:20', 'x '.repeat(5000)), at('02T00:21')];
  const { turns } = await readTranscript(times.join(''));
  expect(turns.map(({ time }) => time.slice(8, 16))).toEqual(['01T23:58', '02T00:01', '02T00:20', '02T00:21']);
});

describe('machine paths', () => {
  const paths = new MachinePaths([]).after('/srv/shop').after('/srv/shop/web').after('d:\\code\\my shop');

  test.each([
    ['See /srv/shop/web/a.ts:4, in /srv/shop.', 'See web/a.ts:4, in ..'],
    ['D:\\code\\my shop\\a.ts and d:/code/my shop/b.ts', 'a.ts and b.ts'],
    ['/home/ada/.zshrc, /Users/ada and C:\\Users\\ada\\x', '~/.zshrc, ~ and ~\\x'],
    ['/srv/shopping, https://a.example/srv/shop/x /Users/{id} and /home/feed', undefined],
  ])('in %s', (text, hidden = text) => expect(paths.hideIn(text)).toBe(hidden));

  test.each([
    [
      '/home/ada/shop',
      'HOME=/home/ada, -I/home/ada/x, a\\n/home/bob/x, "/home/ada/shop/"',
      'HOME=~, -I~/x, a\\n~/x, "./"',
    ],
    ['/home/ada/shop', '\\/home\\/ada\\/x %2Fhome%2Fada%2Fx /var/home/ada/x /home/adam', '~\\/x ~%2Fx ~/x /home/adam'],
    ['C:\\Users\\Ada King\\shop', 'c:\\users\\ada king\\x and /mnt/c/Users/Ada%20King/x', '~\\x and ~/x'],
  ])('of the home folder above %s', (cwd, text, hidden) => {
    expect(new MachinePaths([]).after(cwd).hideIn(text)).toBe(hidden);
  });

  test('in the name of a folder of Claude Code', () => {
    expect(paths.hideIn('/home/ada/.claude/projects/-home-ada-shop/a')).toMatch(
      /^~\/.claude\/projects\/project-\w{8}\/a$/,
    );
    expect(paths.hideIn('/tmp/claude/-srv-shop/a -Users-ada-shop')).toMatch(
      /^\/tmp\/claude\/project-\w{8}\/a project-\w{8}$/,
    );
  });

  test('of touched files', () => {
    const files = ['../a.ts', '/mnt/secret/b.ts', '/home/ada/notes/c.md', '../../other/d.ts'];
    expect(files.map((file) => paths.fileAt('/srv/shop/web', '', file))).toEqual([
      'a.ts',
      '.../b.ts',
      '~/notes/c.md',
      '.../d.ts',
    ]);
  });
});

test.each([
  ['head -n 20 a.ts "b c.ts" | tail -5', ['a.ts', 'b c.ts']],
  ['cd src && nl -ba a.ts | sed -n 1,9p', ['src/a.ts']],
  ['cat a.ts > b.ts; cat *.md $FILE 2>/dev/null; sed -i s/a/b/ c.ts', ['a.ts']],
  ['cat <<EOF\ncat a.ts\nEOF', []],
])('the files that `%s` reads', (script, files) => {
  const read = commandEvents(script).filter(({ access }) => access === 'read');
  expect(read.map(({ folder, path }) => (folder ? `${folder}/${path}` : path))).toEqual(files);
});
