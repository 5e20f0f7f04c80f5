import fs from 'node:fs';
import { expect, test } from 'vitest';
import { projectWith } from '../support/cli.ts';

const ROUNDS = 25;

test('builds, rollbacks, prunes, gc and readers run at once, and no answer mixes two builds', async () => {
  const project = projectWith({ 'kept.md': '# Kept\n\nAn orchard.\n' });
  const editions = new Map();
  const run = async (...args) => {
    const { stdout } = await project.start([...args, '--json']).ended;
    return JSON.parse(stdout);
  };
  async function build(edition) {
    for (const name of ['a', 'b'])
      fs.writeFileSync(project.path(`${name}.md`), `# ${name}\n\nlantern edition${edition}\n`);
    const { buildId, error } = await run('build');
    expect(error).toBeUndefined();
    editions.set(buildId, `edition${edition}`);
  }
  /** Repeats a command, which may fail only with the codes given. */
  async function repeat(args, ...excusable) {
    const results = [];
    for (let round = 0; round < ROUNDS; round++) results.push(await run(...args));
    expect(results.filter(({ error }) => error && !excusable.includes(error.code))).toEqual([]);
    return results;
  }

  await build(0);
  const building = (async () => {
    for (let edition = 1; edition <= ROUNDS; edition++) await build(edition);
  })();
  const [searches] = await Promise.all([
    Promise.all([1, 2, 3].map(() => repeat(['search', 'lantern']))),
    repeat(['rollback'], 'LORE_E_UNKNOWN_REVISION'),
    repeat(['prune', '--keep', '3', '--yes'], 'LORE_E_REF_CONFLICT'),
    repeat(['gc']),
    repeat(['fsck']),
    building,
  ]);

  for (const { buildId, hits } of searches.flat()) {
    expect(hits.map(({ text }) => /edition\d+/.exec(text)[0])).toEqual([editions.get(buildId), editions.get(buildId)]);
  }
  expect(new Set(searches.flat().map(({ buildId }) => buildId)).size).toBeGreaterThan(2);
  expect((await run('fsck')).ok).toBe(true);
});
