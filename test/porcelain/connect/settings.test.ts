import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { afterAll, describe, expect, test } from 'vitest';
import { JSON_WITH_COMMENTS, STRICT_JSON } from '../../../porcelain/connect/settings/json.ts';
import { applyEdit, SettingsFile } from '../../../porcelain/connect/settings/settings-file.ts';
import { TOML } from '../../../porcelain/connect/settings/toml.ts';

const folder = fs.mkdtempSync(join(tmpdir(), 'lore-settings-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

let count = 0;
function saved(content) {
  const path = join(folder, `settings-${count++}`);
  fs.writeFileSync(path, content);
  return path;
}
const open = (content, format) => new SettingsFile(saved(content), format);

const PATH = ['servers', 'lore'];
const FIELDS = { command: 'C:\\Program Files\\node.exe', args: ['a "b"', 'é $&'] };
const asSaved = (text) => [text, text.replaceAll('\n', '\r\n'), `\uFEFF${text}`];

function expectRoundTrip(text, format, parse) {
  const file = open(text, format);
  const { after } = file.set(PATH, FIELDS);
  expect(parse(after.replace('\uFEFF', '')).servers.lore).toEqual(FIELDS);
  if (text.includes('\r\n')) expect(after).not.toMatch(/[^\r]\n/);
  expect(open(after, format).remove(PATH, file.get(['servers']) ? undefined : 'list').after).toBe(text);
}

describe('JSON with comments', () => {
  test.each([
    '{}',
    '{"servers":{}}',
    '{"servers":{"a":{"command":"x"}},"inputs":[]}',
    '{ "servers": { "a": 1 } }\n',
    '// top\n{\n\t"servers": {\n\t\t// about a\n\t\t"a": {"command": "x"} // after a\n\t\t/* last */\n\t}\n}\n',
    '{\n    "inputs": [1,   2], // mine\n    "servers": {\n        "a": 1,\n    },\n}',
    '{\n  "servers": { // none yet\n  }\n}\n',
    '{\n  "inputs": [] // no servers\n}\n',
  ])('adding and removing gives back every byte of %j', (text) => {
    for (const variant of asSaved(text)) expectRoundTrip(variant, JSON_WITH_COMMENTS, parseJson);
  });

  test('a new entry follows the indentation around it', () => {
    const { after } = open('{\n\t"servers": {\n\t\t"a": 1 // one\n\t}\n}', JSON_WITH_COMMENTS).set(PATH, { b: 2 });
    expect(after).toBe('{\n\t"servers": {\n\t\t"a": 1, // one\n\t\t"lore": {\n\t\t\t"b": 2\n\t\t}\n\t}\n}');
  });

  test('an update keeps the fields and comments that a person added', () => {
    const text = '{"servers":{"lore":{"command":"old", /* why */ "env":{"A":"1"}}}}';
    expect(open(text, JSON_WITH_COMMENTS).set(PATH, { command: 'new' }).after).toBe(text.replace('old', 'new'));
  });

  test('removal keeps every comment, wherever comments and commas stand', async () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', ' // note\n', '/* note */', '\n// note, }\n');
    const gaps = fc.array(gap, { minLength: 8, maxLength: 8 });
    const names = fc
      .shuffledSubarray(['a', 'b'], { minLength: 0 })
      .chain((others) => fc.shuffledSubarray([...others, 'lore'], { minLength: others.length + 1 }));
    await fc.assert(
      fc.property(names, gaps, fc.boolean(), (keys, between, trailingComma) => {
        const properties = keys.map((key, at) => `${between[2 * at]}"${key}": {}${between[2 * at + 1]}`);
        const text = `{"servers":{${properties.join(',')}${trailingComma ? ',' : ''}${between[7]}}}`;
        const after = JSON_WITH_COMMENTS.remove(text, PATH);
        expect(Object.keys(JSON_WITH_COMMENTS.parse(after).servers)).toEqual(keys.filter((key) => key !== 'lore'));
        expect(after.match(/note/g)).toEqual(text.match(/note/g));
      }),
      { numRuns: 2000 },
    );
  });

  test.each([
    ['{\n"servers": {\n"a": 1\n"b": 2}}', ':4: comma expected'],
    ['[]', 'does not hold an object'],
    ['{"servers": []}', '"servers" is not an object'],
    ['{"servers": {}, "servers": {}}', 'appears twice'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'not UTF-8'],
    [Buffer.from('{} // é', 'latin1'), 'not UTF-8'],
  ])('refuses %j', (content, reason) => {
    expect(() => open(content, JSON_WITH_COMMENTS).set(PATH, FIELDS)).toThrow(reason);
  });

  test('strict JSON refuses what its reader would refuse', () => {
    expect(() => open('{} // comment', STRICT_JSON)).toThrow('invalid comment');
    expect(() => open('{"a": 1,}', STRICT_JSON)).toThrow('left alone');
  });
});

describe('TOML', () => {
  test.each([
    '',
    'model = "x"',
    '# top\nbig = 9007199254740993 # exact\n\n[servers.a] # mine\ncommand = "x"\n\n\n',
    'servers.a.command = "x"\nwhen = 1979-05-27T07:32:00Z\n',
    'text = """\n[servers.lore]\ncommand = "not a table"\n"""\n',
    '[servers]\n[[list]]\na = 1\n',
  ])('adding and removing gives back every byte of %j', (text) => {
    const parse = (edited) => parseToml(edited, { integersAsBigInt: 'asNeeded' });
    for (const variant of asSaved(text)) expectRoundTrip(variant, TOML, parse);
  });

  const edited = `[servers."lore"]\ncommand = 'old' # why\nenabled = false\n\n[servers.lore.env]\nA = "1"\n\n# about b\n[servers.b]\nc = 1\n`;

  test('an update keeps the fields and comments that a person added', () => {
    const { after } = open(edited, TOML).set(PATH, { command: 'new', args: ['a'] });
    expect(after).toBe(edited.replace("command = 'old'", 'args = ["a"]\ncommand = "new"'));
  });

  test('removal takes the tables below the entry, and no comment', () => {
    expect(open(edited, TOML).remove(PATH).after).toBe('# why\n\n# about b\n[servers.b]\nc = 1\n');
  });

  test.each([
    ['a = 1\nb = \n', ':2:'],
    ['servers = { a = { command = "x" } }', 'not written as a [table]'],
    ['[[servers]]\na = 1', 'cannot be edited by itself'],
  ])('refuses %j', (text, reason) => {
    expect(() => open(text, TOML).set(PATH, FIELDS)).toThrow(reason);
  });
});

describe('applying an edit', () => {
  test('backs the file up first, and keeps its mode and its link', () => {
    const target = saved('{}');
    fs.chmodSync(target, 0o600);
    const link = `${target}-link`;
    fs.symlinkSync(target, link);
    const backup = applyEdit(new SettingsFile(link, STRICT_JSON).set(PATH, FIELDS));
    expect(backup).toMatch(/-link\.\d{8}T\d{9}Z\.lore-backup$/);
    expect(fs.readFileSync(backup, 'utf8')).toBe('{}');
    expect(JSON.parse(fs.readFileSync(target, 'utf8')).servers.lore).toEqual(FIELDS);
    expect([target, backup].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  });

  test('leaves a file that changed since the plan, or is read-only', () => {
    const path = saved('{}');
    const edit = new SettingsFile(path, STRICT_JSON).set(PATH, FIELDS);
    fs.writeFileSync(path, '{"new": 1}');
    expect(() => applyEdit(edit)).toThrow('changed after the plan');
    fs.chmodSync(path, 0o444);
    expect(() => applyEdit(new SettingsFile(path, STRICT_JSON).set(PATH, FIELDS))).toThrow('read-only');
    expect(fs.readFileSync(path, 'utf8')).toBe('{"new": 1}');
  });
});
