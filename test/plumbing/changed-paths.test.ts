import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withCandidate } from '../../plumbing/candidate.ts';
import { LayeredMap } from '../../plumbing/compiler/layered-map.ts';
import { Repository } from '../../plumbing/repository.ts';
import { buildProject } from '../../porcelain/lifecycle/build.ts';
import { MINIMAL_CONFIG, projectWith, scratchFolder } from '../support/cli.ts';

const PATHS = ['docs/a.md', 'docs/A.md', 'docs/b.md', 'docs/old/c.md', 'docs/old', 'x.md', 'x.md/y.md', 'z.bin'];
const TEXTS = ['# One', '# Two', '# Three', '---\nstatus: draft\n---\n# One', '---\naliases: [bee]\n---\n# One'];
const CLAIMS = ['---\nsupersedes: "[[b]]"\n---\n# One', '---\nsupersedes: "[[bee]]"\n---\n# Two'];
const RULES = [
  '',
  'rules:\n  - { match: docs/old, status: archived }\n  - { match: x.md, authority: 90 }\n',
  'rules:\n  - { match: x.md, supersedes: docs/b.md }\n',
];
const edit = fc.tuple(fc.constantFrom(...PATHS), fc.constantFrom(...TEXTS, ...TEXTS, ...CLAIMS, null, null, null));

/** Builds as a watcher does: by the paths that changed since the last build. */
async function watched(files) {
  const project = projectWith(files);
  const repository = new Repository(project.root, project.env);
  onTestFinished(() => repository.close());
  let { link: since } = await buildProject(repository);
  let paths = [];
  async function save(edits) {
    for (const [path, text] of edits) {
      const folder = project.path(path, '..');
      if (fs.statSync(folder, { throwIfNoEntry: false })?.isFile()) fs.rmSync(folder);
      fs.rmSync(project.path(path), { recursive: true, force: true });
      if (text !== null) project.write({ [path]: text });
      else fs.mkdirSync(folder, { recursive: true });
      paths.push(path);
    }
    const built = await buildProject(repository, { changes: { since, paths } });
    [since, paths] = [built.link, []];
    return built;
  }
  return { project, save };
}

async function cold(project) {
  const root = scratchFolder();
  fs.cpSync(project.root, root, { recursive: true, filter: (path) => !path.endsWith('.lore') });
  return withCandidate(new Repository(root, project.env), {}, async (candidate) => candidate);
}

const outcomeOf = (build) =>
  build.then(
    ({ link, settingWarnings }) => ({ id: link.id, warnings: [...settingWarnings] }),
    ({ code, message }) => ({ code: code ?? message }),
  );

test('a build from changed paths is the build, or the failure, of a cold run', { timeout: 120_000 }, async () => {
  const saves = fc.array(fc.array(edit, { minLength: 1, maxLength: 2 }), { minLength: 6, maxLength: 10 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...RULES), saves, async (rules, history) => {
      const files = { 'lore.yaml': MINIMAL_CONFIG + rules, 'docs/a.md': '# A', 'docs/b.md': '# B', 'x.md': '# X' };
      const { project, save } = await watched(files);
      for (const edits of history) expect(await outcomeOf(save(edits))).toEqual(await outcomeOf(cold(project)));
    }),
    { numRuns: 8 },
  );
});

test.each(RULES)('a save goes through no list of all files, under the rules %j', async (rules) => {
  const { project, save } = await watched({ 'lore.yaml': MINIMAL_CONFIG + rules, 'docs/b.md': '# B', 'x.md': '# X' });
  const listed = vi.spyOn(LayeredMap.prototype, Symbol.iterator);
  const readFolder = vi.spyOn(fs, 'readdirSync');
  onTestFinished(() => vi.restoreAllMocks());
  expect(await save([['x.md', '# Changed']])).toMatchObject({ parsed: 1, state: 'activated' });
  expect(listed).not.toHaveBeenCalled();
  expect(readFolder).not.toHaveBeenCalledWith(project.root, expect.anything());
});

test.each(['maxFiles: 2', 'maxBytes: 8'])('changed paths do not get past the limit %s', async (limit) => {
  const { save } = await watched({
    'lore.yaml': `${MINIMAL_CONFIG}limits: { ${limit} }\n`,
    'a.md': '# A',
    'b.md': '# B',
  });
  await expect(save([['c.md', '# C']])).rejects.toMatchObject({ code: 'LORE_E_LIMIT_EXCEEDED' });
});

test('a layered map reads as a plain one, before and after its layers merge', async () => {
  const change = fc.tuple(fc.nat(900).map(String), fc.option(fc.nat(50), { nil: undefined }));
  await fc.assert(
    fc.property(fc.array(fc.array(change, { maxLength: 400, size: 'max' }), { maxLength: 6 }), (batches) => {
      const plain = new Map();
      let layered = LayeredMap.of(new Map(), String);
      for (const batch of batches) {
        layered = layered.with(new Map(batch));
        for (const [key, value] of batch) value === undefined ? plain.delete(key) : plain.set(key, value);
        expect([layered.size, [...layered].sort()]).toEqual([plain.size, [...plain].sort()]);
        expect([undefined, [...plain.values()].find((value) => value === 7)]).toContain(layered.labelled('7'));
      }
    }),
    { numRuns: 20 },
  );
});
