import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { configWith, library, note, notesIn } from '../../support/notes.ts';

describe('context', () => {
  test('ranks citations, symbols, paths, CONTEXT.md files and links, and says why', async () => {
    const notes = await library().context('src/loans/renew.ts');
    expect(notes.map(({ name, reasons }) => `${name}: ${reasons[0].message}`)).toEqual([
      'decision/0002-automatic-renewal: cited at src/loans/renew.ts:3',
      'decision/0003-append-only-ledger: anchor symbol:LoanLedger is used at src/loans/renew.ts:1',
      'decision/0005-whole-days: anchor src/loans/** covers src/loans/renew.ts',
      'decision/0004-pure-functions: anchor src covers src/loans/renew.ts',
      'src/loans/CONTEXT.md: CONTEXT.md above src/loans/renew.ts',
      'src/CONTEXT.md: CONTEXT.md above src/loans/renew.ts',
      'CONTEXT.md: CONTEXT.md above src/loans/renew.ts',
      'spec/borrowing: linked from decision/0002-automatic-renewal (spec)',
    ]);
  });

  test('ranks anchors by how much of the path they fix', async () => {
    const anchors = ['**', '**/*.ts', 'a', 'a/*/c.ts', 'a/b/', 'a/b/*.ts', './a/b/c.ts', 'a/bc', 'a/b/*.py', 'a/*.ts'];
    const project = notesIn(
      Object.fromEntries(anchors.map((each, at) => [`docs/n${at}.md`, note(`anchors: "${each}"`)])),
    );
    expect(await project.governing('a/b/c.ts')).toEqual([6, 5, 4, 3, 2, 1, 0].map((at) => `note/n${at}`));
  });

  test('a symbol is a whole word, and a path may hold brackets', async () => {
    const project = notesIn({
      'docs/symbol.md': note('anchors: ["symbol:Loan"]'),
      'docs/route.md': note('anchors: ["app/[id]"]'),
      'app/[id]/page.ts': 'Loans, myLoan, Loan_2, loan',
      'b.ts': 'new Loan()',
    });
    expect(await project.governing('app/[id]/page.ts')).toEqual(['note/route']);
    expect(await project.governing('b.ts')).toEqual(['note/symbol']);
    expect(await project.faults()).toEqual([]);
  });

  test('shows the decision in force for code that cites the old one', async () => {
    const [first] = await library({ 'old.ts': '// lore:decision/0001\n' }).context('old.ts');
    expect(first).toMatchObject({
      name: 'decision/0002-automatic-renewal',
      summary: 'A loan renews itself three times, unless someone is waiting.',
      reasons: [{ message: 'cited at old.ts:1, through superseded decision/0001-daily-fines' }],
      replaces: [{ name: 'decision/0001-daily-fines', status: 'superseded' }],
    });
  });

  test('follows one field link, and none in the body', async () => {
    const project = notesIn({
      'docs/a.md': note('anchors: [x]\nsee: "[[b]]"', '[[d]]'),
      'docs/b.md': note('see: "[[c]]"'),
      'docs/c.md': 'C',
      'docs/d.md': 'D',
    });
    expect(await project.governing('x')).toEqual(['note/a', 'note/b']);
  });

  test('finds a CONTEXT.md elsewhere when a link names it', async () => {
    const project = notesIn({ 'docs/a.md': note('anchors: [x]\nsee: "[[far/CONTEXT]]"'), 'far/CONTEXT.md': 'Far.' });
    expect(await project.governing('x')).toEqual(['note/a', 'far/CONTEXT.md']);
  });

  test('lists a note once for several files, and leaves out a rejected one', async () => {
    const project = library({ 'docs/decisions/0006-no.md': note('status: rejected\nanchors: [src]') });
    const names = await project.governing('src/catalogue/find.ts', 'src/catalogue/new.ts', 'src/catalogue');
    expect(names).toEqual(['spec/catalogue', 'decision/0004-pure-functions', 'src/CONTEXT.md', 'CONTEXT.md']);
  });

  test.skipIf(process.platform === 'win32')('follows a linked CONTEXT.md, but not out of the project', async () => {
    const project = notesIn({ 'AGENTS.md': 'Inside.', 'a/x': '' });
    fs.writeFileSync(`${project.home}/private.md`, 'Outside.');
    fs.symlinkSync('AGENTS.md', project.path('CONTEXT.md'));
    fs.symlinkSync(`${project.home}/private.md`, project.path('a/CONTEXT.md'));
    expect((await project.context('a/x')).map(({ summary }) => summary)).toEqual(['Inside.']);
  });

  test.each([
    ['a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['bare CR', (text) => text.replaceAll('\n', '\r')],
  ])('is the same for files saved with %s', async (_, save) => {
    const project = library();
    const before = [await project.context('src/loans/renew.ts'), await project.show('catalogue')];
    for (const path of fs.globSync('**/*.{md,org,ts,py,yaml}', { cwd: project.root })) {
      project.write({ [path]: save(project.read(path)) });
    }
    expect([await project.context('src/loans/renew.ts'), await project.show('catalogue')]).toEqual(before);
    expect(await project.faults()).toEqual([]);
  });
});

describe('show', () => {
  test('gives backlinks, and the files under each anchor', async () => {
    const project = library();
    expect(
      (await project.show('spec/borrowing')).backlinks.map(({ name, field, line }) => [name, field, line]),
    ).toEqual([
      ['decision/0002-automatic-renewal', 'spec', 5],
      ['decision/0002-automatic-renewal', null, 12],
      ['effort/first-loans', 'specs', 3],
      ['spec/catalogue', null, 9],
    ]);
    expect((await project.show('3')).anchors).toEqual([
      { anchor: 'symbol:LoanLedger', files: ['src/loans/ledger.ts', 'src/loans/renew.ts'] },
    ]);
  });

  test('reads an Org note', async () => {
    expect(await library().show('catalogue')).toMatchObject({
      title: 'Catalogue',
      type: 'Spec',
      status: 'accepted',
      summary: 'Find a book by its title. Shows the queue from [[spec/holds][holds]].',
      checklist: { done: 1, total: 2 },
      links: [{ name: 'spec/holds' }, { name: 'spec/borrowing' }],
      anchors: [{ files: ['src/catalogue/find.ts'] }],
    });
  });
});

describe('check', () => {
  test('passes the fixture', async () => expect(await library().faults()).toEqual([]));

  test('names each broken and ambiguous link, with its fix', async () => {
    const project = library({
      'docs/x.md': note('see: "[[spec/borowing]]"', '\n[[holds]] [[file:gone.png]] [[file:../lore.yaml]]'),
    });
    expect((await project.problems()).map(({ line, message, fix }) => `${line} ${message} ${fix}`)).toEqual([
      '2 [[spec/borowing]] matches no note. Did you mean [[spec/borrowing]]?',
      '5 [[holds]] matches 2 notes. Write [[effort/holds]] or [[spec/holds]].',
      '5 [[file:gone.png]] matches no note. Correct the name, or write the note with `lore new`.',
    ]);
  });

  test('finds the anchors that a rename left behind', async () => {
    const project = library({ 'src/loans': null, 'src/lending/renew.ts': 'LoanLedgers' });
    expect(await project.faults()).toEqual([
      'docs/decisions/0003-append-only-ledger.md:4 dead-anchor',
      'docs/decisions/0005-whole-days.md:4 dead-anchor',
    ]);
  });

  test('finds citations that are superseded, broken or ambiguous, and lets other uses of the word be', async () => {
    const project = library({
      'a.c': '/* lore:0001 */\n// lore:gone\nf("lore:decision/9");\n// lore:holds\nf("lore:build");',
    });
    expect(await project.faults()).toEqual([
      'a.c:1 superseded-citation',
      'a.c:2 broken-citation',
      'a.c:3 broken-citation',
      'a.c:4 ambiguous-citation',
    ]);
    expect((await project.problems())[0].fix).toContain('lore:decision/0002-automatic-renewal');
  });

  test('reads code that .loreignore hides, and none that Git ignores, that is binary or excluded', async () => {
    const stale = '// lore:decision/0001\n';
    const project = library({
      'lore.yaml': configWith('notes:\n  exclude: [vendor]'),
      '.loreignore': 'kept\n',
      'kept/.gitignore': 'out\n',
      'kept/a.ts': `${'x\n'.repeat(200_000)}${stale}`,
      'kept/out/a.ts': stale,
      'node_modules/a/a.js': stale,
      'vendor/a.ts': stale,
      'a.bin': `\0${stale}`,
    });
    expect(await project.faults()).toEqual(['kept/a.ts:200001 superseded-citation']);
  });

  test.each([
    ['status: acepted', '2 invalid-field'],
    ['status: superseded', '2 missing-successor'],
    ['title: A\ntype: Memo', '3 unknown-type'],
    ['spec: "[[effort/holds]]"', '2 invalid-field'],
    ['anchors: { a: b }', '2 invalid-field'],
    ['anchors: [**/*.ts]', '1 unreadable-note'],
    ['supersedes: "[[decision/0006]]"', '2 supersession-cycle'],
  ])('reports %j', async (fields, fault) => {
    const project = library({ 'docs/decisions/0006-x.md': note(fields) });
    expect(await project.faults()).toEqual([`docs/decisions/0006-x.md:${fault}`]);
  });

  test('reports two decisions with one number', async () => {
    expect(await library({ 'docs/decisions/0005-x.md': 'X' }).faults()).toEqual([
      'docs/decisions/0005-x.md:1 duplicate-name',
    ]);
  });

  test('holds notes to the types in lore.yaml', async () => {
    const project = notesIn({
      'lore.yaml': configWith(`notes:
  folder: handbook
  types:
    Effort: false
    Runbook:
      home: ops
      fields:
        owner: { required: true }
        reviewed: { kind: date }`),
      'handbook/ops/good.md': note('owner: Platform\nreviewed: 2031-04-30'),
      'handbook/ops/bad.md': note('reviewed: 2031-02-30'),
      'handbook/plan.md': note('type: Effort'),
      'docs/other.md': '[[not a note]]',
    });
    expect((await project.show('good')).name).toBe('runbook/good');
    expect(await project.faults()).toEqual([
      'handbook/ops/bad.md:1 missing-field',
      'handbook/ops/bad.md:2 invalid-field',
      'handbook/plan.md:2 unknown-type',
    ]);
  });
});
