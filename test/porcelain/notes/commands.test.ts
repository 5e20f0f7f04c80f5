import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Repository } from '../../../plumbing/repository.ts';
import { resolveBuild } from '../../../plumbing/revisions.ts';
import { estimateTokens } from '../../../runtime/context/tokens.ts';
import { configWith, library, note, notesIn } from '../../support/notes.ts';
import { startServer } from '../../support/servers.ts';

async function withRuntime(project, use) {
  const repository = new Repository(project.root, project.env);
  try {
    return await use(await repository.runtime(await resolveBuild(repository.store), 'clean'));
  } finally {
    repository.close();
  }
}

test('context takes paths from the current folder, and leaves nothing behind', () => {
  const project = library();
  const { stdout } = project.run(['context', 'renew.ts'], { cwd: project.path('src/loans') });
  expect(stdout.split('\n').slice(0, 5)).toEqual([
    'decision/0002-automatic-renewal  Automatic renewal  (Decision, accepted)',
    '  docs/decisions/0002-automatic-renewal.md',
    '  Why: cited at src/loans/renew.ts:3',
    '  A loan renews itself three times, unless someone is waiting.',
    '  Replaces decision/0001-daily-fines: Daily fines',
  ]);
  expect(project.failure('context', '../elsewhere.ts').code).toBe('LORE_E_INVALID_ARGUMENT');
  expect(fs.existsSync(project.path('.lore'))).toBe(false);
});

test('context stops at its budget, in either form', () => {
  const many = Array.from({ length: 200 }, (_, at) => [`docs/n${at}.md`, note('anchors: [a]', 'A rule. '.repeat(20))]);
  const project = notesIn(Object.fromEntries(many));
  const text = project.lore('context', 'a');
  expect(text).toMatch(/\n\d+ more notes left out\. Raise --budget/);
  expect(estimateTokens(text)).toBeGreaterThan(3800);
  expect(estimateTokens(text)).toBeLessThanOrEqual(4000);
  const json = project.lore('context', 'a', '--json', '--full', '--budget', '900');
  expect(estimateTokens(json)).toBeLessThanOrEqual(900);
  const { notes, omitted } = JSON.parse(json);
  expect([notes[0].body, notes.length + omitted]).toEqual(['A rule. '.repeat(20).trim(), 200]);
});

test('show prints the chain, and lists the candidates for an ambiguous name', () => {
  const project = library();
  const shown = project.lore('show', 'no-fines');
  expect(shown).toContain(
    '  ▸ decision/0002-automatic-renewal  (accepted)\n    decision/0001-daily-fines  (superseded)',
  );
  expect(shown).toContain('Cited by code:\n  src/loans/renew.ts:3\n  tools/remind.py:1\n');
  expect(project.failure('show', 'holds')).toMatchObject({
    status: 1,
    message: "'holds' matches 2 notes:\n  effort/holds  docs/efforts/holds.md\n  spec/holds  docs/specs/holds.md",
  });
});

test('superseding a cited decision fails the check, while --build still answers as before', () => {
  const project = library();
  const { buildId } = project.json('build');
  expect(project.lore('new', 'Decision', 'Fines again', '--supersedes', '0002')).toBe(
    'created docs/decisions/0006-fines-again.md\nmarked docs/decisions/0002-automatic-renewal.md superseded\n',
  );
  const { status, stdout } = project.run(['check']);
  expect([status, stdout]).toEqual([
    2,
    expect.stringMatching(/^src\/loans\/renew.ts:3: .* superseded by decision\/0006/),
  ]);
  expect(project.json('context', 'tools/remind.py').notes[0].name).toBe('decision/0006-fines-again');

  const past = project.json('context', 'tools/remind.py', '--build', 'active');
  expect([past.buildId, past.notes[0].name]).toEqual([buildId, 'decision/0002-automatic-renewal']);
  expect(project.json('check', '--build', 'active')).toMatchObject({ buildId, ok: true });
});

test('freeze and next', () => {
  const project = library();
  project.replace('docs/specs/holds.md', 'first served', 'by lottery');
  expect(project.lore('next')).toMatch(/^replan effort\/holds .*\n.*spec\/holds changed/);
  expect(project.lore('freeze')).toMatch(/^froze docs\/efforts\/holds.md\n {2}spec\/holds {2}[0-9a-f]{12}\n$/);
  expect(project.json('next').steps[0]).toMatchObject({ action: 'work', line: 14 });
});

describe('in a build', () => {
  const standingsOf = (project, paths) =>
    withRuntime(project, (runtime) =>
      Promise.all(
        paths.map(async (path) => {
          const { hits } = await runtime.search({ query: 'text', includeArchived: true, filters: { paths: [path] } });
          return [hits[0].status, ...(hits[0].supersededBy ?? [])].join(' ');
        }),
      ),
    );

  test('status and supersedes give a standing, and lore.yaml wins', async () => {
    const project = notesIn({
      'lore.yaml': configWith(''),
      'docs/a.md': note('status: superseded'),
      'docs/b.org': '#+supersedes: [[a]]\nText.',
      'docs/c.md': note('type: Spec\nstatus: Proposed'),
      'docs/e.md': note('status: deprecated'),
      'other/d.md': note('status: draft\nsupersedes: "[[c]]"'),
    });
    const paths = ['docs/a.md', 'docs/b.org', 'docs/c.md', 'other/d.md', 'docs/e.md'];
    project.lore('build');
    expect(await standingsOf(project, paths)).toEqual(['archived docs/b.org', 'active', 'draft', 'active', 'active']);
    expect(project.json('inspect', 'docs/c.md').origins.status).toBe('front matter, status: Proposed');
    expect(project.lore('inspect', 'docs/b.org')).toMatch(/Supersedes +docs\/a.md \(front matter\)/);

    project.write({
      'lore.yaml': configWith('rules:\n  - { match: docs, status: active, supersedes: [], replace: true }'),
    });
    expect(project.json('build').parsed).toBe(0);
    expect(await standingsOf(project, paths)).toEqual(paths.map(() => 'active'));
    expect(project.json('inspect', 'docs/c.md').origins.status).toBe('lore.yaml, rule 1');
  });

  test('no front matter fails it, and a warm cache gives the ID that a cold one does', () => {
    const filler = Array.from({ length: 70 }, (_, at) => [`docs/n${at}.md`, note(`supersedes: n${at + 1}`)]);
    const project = notesIn({
      'lore.yaml': configWith(''),
      ...Object.fromEntries(filler),
      'docs/n70.md': note('supersedes: n0'),
      'docs/odd.md': note(
        'type: [1]\nstatus: { a: b }\nsupersedes: [gone, null, {}, "[[odd]]"]\naliases: 7\nanchors: ""',
      ),
      'docs/bad.md': note('a: ['),
    });
    project.lore('build');
    project.write({ 'docs/n3.md': note('status: draft') });
    const warm = project.json('build').buildId;
    project.write({ '.lore': null });
    expect(project.json('build').buildId).toBe(warm);
  });

  test('context for a task puts the notes for its files first, though the code is no source', async () => {
    const project = library({ '.gitignore': 'private.ts\n', 'private.ts': '// lore:decision/0002\n' });
    project.lore('build');
    const expected = await project.context('src/loans/renew.ts');
    expect(project.lore('export', '--task', 'reminders', '--file', 'tools/remind.py')).toMatch(
      /## Governing notes\n\n- `decision\/0002-automatic-renewal`/,
    );
    await withRuntime(project, async (runtime) => {
      const ask = (more) => runtime.contextForTask({ task: 'queue for a title', ...more });
      const bundle = await ask({ files: [project.path('src/loans/renew.ts')] });
      const paths = expected.map(({ path }) => path);
      expect(bundle.notes.map(({ path }) => path)).toEqual(paths);
      expect(bundle.notes[1].summary).toBe('Loans are events in a ledger that only grows.');
      expect(bundle.notes[0].replaces).toEqual(['decision/0001-daily-fines']);
      expect(bundle.citations.slice(0, paths.length).map(({ locator }) => locator.relativePath)).toEqual(paths);
      expect([bundle.selected[0].role, bundle.selected.at(-1).role === 'note']).toEqual(['note', false]);

      const small = await ask({ files: ['src/loans/renew.ts'], budget: 1200 });
      expect(small.estimatedTokens).toBeLessThanOrEqual(1200);
      expect(small.selected[0].text).toContain('A loan renews itself three times');
      expect(small.notices.map(({ code }) => code)).toContain('notes-omitted');

      expect((await ask({ files: ['private.ts'] })).notes.map(({ name }) => name)).toEqual(['CONTEXT.md']);
      expect((await ask({})).notes).toBeUndefined();
      await expect(ask({ files: ['../home/x'] })).rejects.toThrow(/not a path inside the project/);
    });
  });
});

test.each(['wiki', 'docs/wiki'])('the body of a note may link to an article in %s', (folder) => {
  const article = (title, body) => note(`title: ${title}\nmodelWritten: true`, body);
  const project = notesIn({
    'lore.yaml': configWith(`wiki: {folder: ${folder}}`),
    [`${folder}/refund-window.md`]: article('Refund window', 'See [[it]] and [[What lint reports]].'),
    [`${folder}/one.md`]: article('Twin', 'One.'),
    [`${folder}/two.md`]: article('Twin', 'Two.'),
    'docs/specs/a.md': note('see: "[[Refund window]]"', '[[Refund window]]\n[[Twin]]\n[[Nothing]]'),
  });
  const { problems } = JSON.parse(project.run(['check', '--json']).stdout);
  expect(problems.map(({ path, line, code }) => `${path}:${line} ${code}`)).toEqual([
    'docs/specs/a.md:2 broken-link',
    'docs/specs/a.md:5 ambiguous-link',
    'docs/specs/a.md:6 broken-link',
  ]);
  const paths = project.json('show', 'spec/a').links.map(({ path }) => path);
  expect(paths).toEqual([null, `${folder}/refund-window.md`, null, null]);
});

test('context warns of a note whose anchors it cannot read, and of a citation that it cannot follow', () => {
  const { stderr } = notesIn({ 'a.ts': '// lore:gone', 'docs/a.md': note('anchors: [**/*.ts]') }).run([
    'context',
    'a.ts',
  ]);
  expect(stderr).toMatch(/status of docs\/a.md cannot be read.*\n.*answers to lore:gone/);
});

test('REST takes files, and refuses one outside the project', async () => {
  const project = library();
  project.lore('build');
  const { api } = await startServer(project, ['serve']);
  const { notes, selected } = await api.contextForTask({ task: 'holds', files: ['src/loans/renew.ts'] });
  expect([notes[0].reasons, selected[0].role]).toEqual([['cited at src/loans/renew.ts:3'], 'note']);
  await expect(api.contextForTask({ task: 'holds', files: ['../a.ts'] })).rejects.toMatchObject({
    code: 'LORE_E_INVALID_ARGUMENT',
  });
});
