import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Link } from '../../objects/link.ts';
import { checkStore } from '../../plumbing/fsck.ts';
import { Repository } from '../../plumbing/repository.ts';
import { projectWith, REPOSITORY } from '../support/cli.ts';

const INJECTOR = pathToFileURL(join(REPOSITORY, 'test/support/inject-fault.mjs'));
const MODES = ['kill', 'power', 'reorder', 'ENOSPC', 'EIO'];

function edition(project, number) {
  project.write({ 'a.md': `# Harbour\n\nEdition ${number} of the lantern.\n`, 'b.md': '# Orchard\n' });
  return project;
}

function built(...numbers) {
  const project = projectWith();
  for (const number of numbers) edition(project, number).lore('build');
  return project;
}

/** Each gives a project and the command to strike. */
const SCENARIOS = {
  'a first build': () => [edition(built(), 1), ['build']],
  'a build': () => [edition(built(1, 2, 3), 4), ['build']],
  rollback: () => [built(1, 2), ['rollback']],
  unpack() {
    const author = built(2);
    author.lore('pack', '--output', 'new.lorepack');
    return [built(1), ['unpack', author.path('new.lorepack'), '--activate']];
  },
  pull() {
    const [author, reader] = [built(2), built(1)];
    const remote = join(author.home, 'remote');
    author.lore('remote', 'add', 'origin', remote);
    author.lore('push');
    reader.lore('remote', 'add', 'origin', remote);
    return [reader, ['pull', '--activate']];
  },
  gc() {
    const project = built(1, 2, 3);
    project.lore('prune', 'active~2', '--yes');
    // A slot spared the pruned build, part of whose pack is still in use.
    project.write({ '.lore/cache': null });
    return [project, ['gc']];
  },
};

/** The active build, once the store has proved sound and that build has answered. */
async function soundActive({ root, env }) {
  const repository = new Repository(root, env);
  try {
    expect((await checkStore(repository)).problems).toEqual([]);
    const { active } = repository.store.refs();
    const runtime = active && (await repository.runtime(new Link('build', active), 'unknown'));
    if (runtime) expect((await runtime.search({ query: 'lantern' })).hits).toHaveLength(1);
    return active;
  } finally {
    repository.close();
  }
}

test.each(Object.keys(SCENARIOS))('%s survives a fault at each write, sync, rename and removal', async (name) => {
  const [project, command] = SCENARIOS[name]();
  const saved = join(project.home, 'saved');
  const before = await soundActive(project);
  fs.cpSync(project.root, saved, { recursive: true });

  function strike(mode, at) {
    fs.rmSync(project.root, { recursive: true });
    fs.cpSync(saved, project.root, { recursive: true });
    const fault = { FAULT_FOLDER: project.root, FAULT_MODE: mode, FAULT_AT: String(at) };
    return project.run(command, { env: { ...fault, NODE_OPTIONS: `--import=${INJECTOR}` } });
  }

  const calls = Number(/calls (\d+)/.exec(strike('kill', 0).stderr)[1]);
  const after = await soundActive(project);
  expect(calls).toBeGreaterThan(5);
  expect(strike('power', 0).status).toBe(0);
  expect(await soundActive(project), 'a finished command outlives a power cut').toBe(after);

  for (const mode of MODES) {
    for (let at = 1; at <= calls; at++) {
      const where = `${mode} at call ${at} of ${calls}`;
      const { status, signal, stderr } = strike(mode, at);
      if (mode.startsWith('E')) expect(stderr, where).toMatch(status === 0 ? /calls/ : /\(LORE_E_(DISK_FULL|IO)\)/);
      else expect(signal, where).toBe('SIGKILL');
      const active = await soundActive(project).catch((error) => `${error}`);
      expect(active, where).toBeOneOf(status === 0 ? [after] : [before, after]);
      if (name === 'rollback' && active === after) project.lore('activate', after);
      else project.lore(...command);
      expect(await soundActive(project), where).toBe(after);
    }
  }
  console.log(`${name}: ${calls} calls, each struck in ${MODES.length} ways`);
});
