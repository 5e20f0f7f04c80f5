import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { acquireLock } from '../../objects/store/lock.ts';
import { projectWith } from '../support/cli.ts';

const pages = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `bulk/${n}.md`,
      `# Page ${n}\n\n${`Line ${n} of the harbour log.\n\n`.repeat(900)}`,
    ]),
  );

/** Starts a build of much new text, and waits until it has begun its pack. */
async function buildInFlight() {
  const project = projectWith({ 'a.md': '# Old\n\nA lantern.\n' });
  const old = project.json('build').buildId;
  project.write(pages(120));
  const running = project.start(['build', '--json']);
  while (fs.readdirSync(project.path('.lore/tmp')).length === 0 && running.child.exitCode === null) await sleep(2);
  return { project, old, running };
}

test('SIGINT stops a build, which leaves the active one and no leftovers', async () => {
  const { project, old, running } = await buildInFlight();
  running.child.kill('SIGINT');
  const { status, stdout } = await running.ended;
  expect([status, JSON.parse(stdout).error.code]).toEqual([130, 'LORE_E_INTERRUPTED']);
  expect(project.json('status')).toMatchObject({ buildId: old, sourceState: 'dirty' });
  expect(fs.readdirSync(project.path('.lore/tmp'))).toEqual([]);
});

test('after SIGKILL the old build answers, and the next build needs no repair', async () => {
  const { project, old, running } = await buildInFlight();
  running.child.kill('SIGKILL');
  expect((await running.ended).signal).toBe('SIGKILL');
  expect(project.json('search', 'lantern')).toMatchObject({
    buildId: old,
    hits: [{ locator: { relativePath: 'a.md' } }],
  });
  expect(project.json('fsck').ok).toBe(true);
  expect(project.json('build')).toMatchObject({ previousBuildId: old, counts: { artifacts: 121 } });
});

test('two builds at once make one build and one activation', async () => {
  const project = projectWith(pages(20));
  const ended = await Promise.all([1, 2].map(() => project.start(['build', '--json']).ended));
  const results = ended.map(({ stdout }) => JSON.parse(stdout));
  expect(results[0].buildId).toBe(results[1].buildId);
  expect(results.map(({ parsed }) => parsed).sort()).toEqual([0, 20]);
  expect(project.json('log', '--events').events.map(({ event }) => event)).toEqual(['activate', 'build']);
});

test('a held lock stops writers with exit code 4, and no reader', async () => {
  const project = projectWith({ 'a.md': 'lantern' });
  project.lore('build');
  const release = await acquireLock(project.path('.lore/lock'), { waitMs: 0 });
  expect(project.run(['build'], { env: { LORE_LOCK_WAIT_MS: '50' } }).status).toBe(4);
  expect(project.run(['build'], { env: { LORE_LOCK_WAIT_MS: '' } }).stderr).toMatch(/LORE_LOCK_WAIT_MS must be/);
  expect(project.json('search', 'lantern').hits).toHaveLength(1);
  release();
});
