import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withFields } from '../../../plumbing/notes/edit-fields.ts';
import { configWith, library, note, notesIn } from '../../support/notes.ts';

describe('new', () => {
  test('numbers a decision, and writes notes that pass the check', async () => {
    const project = notesIn();
    const paths = [];
    for (const [type, title] of [
      ['Decision', 'Café: "open" / late?'],
      ['decision', '../Второе решение'],
      ['Spec', 'Due dates'],
      ['Effort', 'Due dates'],
    ]) {
      paths.push((await project.create(type, title)).path);
    }
    expect(paths).toEqual([
      'docs/decisions/0001-cafe-open-late.md',
      'docs/decisions/0002-второе-решение.md',
      'docs/specs/due-dates.md',
      'docs/efforts/due-dates.md',
    ]);
    expect(await project.show('1')).toMatchObject({ title: 'Café: "open" / late?', status: 'proposed' });
    expect(await project.faults()).toEqual([]);
  });

  test('--supersedes marks the old note, moves its anchors, and changes nothing else', async () => {
    const project = library();
    const old = 'docs/decisions/0005-whole-days.md';
    const before = project.read(old);
    await project.create('Decision', 'Hourly loans', '0005');
    expect(project.read(old)).toBe(before.replace('accepted\nanchors:\n  - src/loans/**', 'superseded'));
    const [first] = await project.context('src/loans/new.ts');
    expect(first).toMatchObject({ name: 'decision/0006-hourly-loans', status: 'accepted', replaces: [{ path: old }] });
    expect(await project.faults()).toEqual([]);
  });

  test('lists the links and citations that it makes ambiguous', async () => {
    const project = library({ 'docs/x.md': '[[borrowing]] [[spec/borrowing]]\n[[0003]]', 'a.ts': '// lore:borrowing' });
    expect((await project.create('Effort', 'Borrowing')).ambiguous).toEqual([
      { path: 'docs/x.md', line: 1, target: 'borrowing', meant: 'spec/borrowing' },
      { path: 'a.ts', line: 1, target: 'borrowing', meant: 'spec/borrowing' },
    ]);
    expect((await project.create('Spec', '0003 cards')).ambiguous).toEqual([
      { path: 'docs/x.md', line: 2, target: '0003', meant: 'decision/0003-append-only-ledger' },
    ]);
  });

  test('writes Org, and fills templates', async () => {
    const project = notesIn({
      'lore.yaml': configWith('notes:\n  types:\n    Spec: { format: org }\n    Memo: { template: templates/memo.md }'),
      'templates/memo.md': '---\ntitle: {{title}}\ndate: {{date}}\n---\n# {{title}} {{other}}\n',
    });
    await project.create('Spec', 'Search');
    expect(project.read('docs/specs/search.org')).toBe(
      '#+title: Search\n#+type: Spec\n#+status: draft\n\n* Summary\n\n* Behaviour\n',
    );
    await project.create('Memo', 'Cost: $& #1');
    expect(project.read('docs/memos/cost-1.md')).toBe(
      '---\ntitle: "Cost: $& #1"\ndate: "2031-04-30"\ntype: Memo\n---\n# Cost: $& #1 {{other}}\n',
    );
  });

  test.each([
    [['Memo', 'A'], /no type named Memo/],
    [['Spec', 'Catalogue'], /catalogue.org already exists/],
    [['Spec', '?!'], /no letter or digit/],
    [['Decision', 'A', '0099'], /No note is named/],
    [['Decision', 'A', '0001'], /already superseded by decision\/0002/],
    [['Decision', 'A', '0004', 'broken'], /cannot be set in docs\/broken.md/],
  ])('refuses %j and writes nothing', async (request, message) => {
    const project = library({ 'docs/broken.md': note('a: [') });
    const snapshot = () => fs.globSync('docs/**/*.*', { cwd: project.root }).map((path) => [path, project.read(path)]);
    const before = snapshot();
    await expect(project.create(...request)).rejects.toThrow(message);
    expect(snapshot()).toEqual(before);
  });
});

describe('editing fields', () => {
  const edits = { status: 'superseded', anchors: undefined };
  const before =
    '---\n# café\nstatus:   "accepted"  # why\nanchors:\n- a\n\n- b\n# kept\nz:  1\n---\nstatus: café  \n\nno end';
  const after = '---\n# café\nstatus: superseded  # why\n\n# kept\nz:  1\n---\nstatus: café  \n\nno end';

  test.each([
    ['UTF-8', (text) => Buffer.from(text)],
    ['a mark and CRLF', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['mixed line endings', (text) => Buffer.from(text.replace('why\n', 'why\r\n'))],
    ['decomposed accents', (text) => Buffer.from(text.normalize('NFD'))],
    ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['Latin-1', (text) => Buffer.from(text, 'latin1')],
  ])('keeps every other byte of %s', async (_, save) => {
    expect(await withFields('a.md', save(before), edits)).toEqual(save(after));
  });

  test.each([
    ['a.md', '# Title\r\n', '---\r\nstatus: superseded\r\n---\r\n# Title\r\n'],
    ['a.md', '---\nanchors: [\n  a,\n]\n---', '---\nstatus: superseded\n---'],
    ['a.org', '#+STATUS: accepted\n#+anchors: a\n#+anchors: b\n\nText', '#+STATUS: superseded\n\nText'],
    ['a.org', ':PROPERTIES:\n:STATUS: accepted\n:END:\nText', ':PROPERTIES:\n:STATUS: superseded\n:END:\nText'],
    ['a.org', '#+title: A', '#+title: A\n#+status: superseded\n'],
  ])('in %s %j', async (path, text, expected) => {
    expect(String(await withFields(path, Buffer.from(text), edits))).toBe(expected);
  });

  test('quotes a hash that YAML would take for a number', async () => {
    const edited = await withFields('a.md', Buffer.from('Text'), { frozen: { a: '012345678901', b: '123e45678901' } });
    expect(String(edited)).toBe('---\nfrozen:\n  a: "012345678901"\n  b: "123e45678901"\n---\nText');
  });

  test('refuses what it cannot do exactly', async () => {
    await expect(withFields('a.md', Buffer.from('+++\nstatus = "a"\n+++\n'), edits)).rejects.toThrow(
      /Nothing was written/,
    );
  });
});

describe('efforts', () => {
  const [spec, effort] = ['docs/specs/holds.md', 'docs/efforts/holds.md'];

  test('a changed spec sends an open effort back to planning, until it is frozen again', async () => {
    const project = library();
    expect(await project.next()).toEqual(['work effort/holds', 'plan spec/catalogue']);
    project.replace(spec, 'status: accepted', 'status: accepted\nowner: Desk');
    expect(await project.faults()).toEqual([]);

    project.replace(spec, 'first served', 'by lottery');
    expect(await project.faults()).toEqual([`${effort}:5 spec-changed`]);
    expect((await project.next())[0]).toBe('replan effort/holds');

    const before = project.read(effort);
    fs.chmodSync(project.path(effort), 0o640);
    const { mode } = fs.statSync(project.path(effort));
    const [{ specs }] = await project.freeze('holds');
    expect(project.read(effort)).toBe(before.replace(/[0-9a-f]{12}/, specs[0].hash));
    expect(fs.statSync(project.path(effort)).mode).toBe(mode);
    expect(await project.faults()).toEqual([]);
    expect(await project.freeze()).toMatchObject([{ name: 'effort/holds', changed: false }]);
  });

  test('a spec that changes after its efforts shipped is new work, and no fault', async () => {
    const project = library();
    project.replace('docs/specs/borrowing.md', 'ten', 'twelve');
    expect(await project.faults()).toEqual([]);
    expect(await project.next()).toContain('plan spec/borrowing');
    await expect(project.freeze('first-loans')).rejects.toThrow(/history/);
  });

  test('an effort whose tasks are done is to be finished', async () => {
    const project = library();
    project.replace(effort, '[ ]', '[x]');
    expect((await project.next())[0]).toBe('finish effort/holds');
  });

  test('an Org effort freezes Org and Markdown specs', async () => {
    const project = library({
      'docs/efforts/find.org': '#+specs: [[spec/catalogue]] [[spec/holds]]\n\n- [ ] Index titles\n',
    });
    expect(await project.next()).toContain('freeze effort/find');
    await expect(project.freeze()).rejects.toThrow(/2 efforts are open/);
    expect((await project.freeze('find'))[0].specs).toHaveLength(2);
    expect(await project.faults()).toEqual([]);
    project.replace('docs/specs/catalogue.org', 'title.', 'author.');
    expect(await project.faults()).toEqual(['docs/efforts/find.org:2 spec-changed']);
  });
});
