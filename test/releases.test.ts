import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, LORE, REPOSITORY } from './support/cli.ts';

const RELEASES = join(REPOSITORY, 'fixtures/releases');

describe.each(fs.readdirSync(RELEASES).filter((name) => /^\d/.test(name)))('what release %s left', (version) => {
  const recorded = (name) => join(RELEASES, version, name);
  const { first, second } = JSON.parse(fs.readFileSync(recorded('builds.json'), 'utf8'));

  function restored() {
    const project = folderWith();
    fs.cpSync(recorded('project'), project.root, { recursive: true });
    fs.cpSync(recorded('store'), project.path('.lore'), { recursive: true });
    return project;
  }

  test('its store opens whole, and its project builds on', () => {
    const project = restored();
    expect(project.json('fsck')).toMatchObject({ ok: true, builds: 2 });
    expect(project.json('log').builds).toMatchObject([
      { buildId: second, message: 'Second', active: true },
      { buildId: first, tags: ['v1'] },
    ]);
    expect(project.json('rollback').buildId).toBe(first);
    expect(project.json('build').counts).toMatchObject({ artifacts: 3, tables: 1 });
  });

  test('its archives, remote and proof are read', () => {
    const [unpacked, pulled] = [folderWith(), folderWith()];
    unpacked.lore('unpack', recorded('first.lorepack'));
    unpacked.lore('unpack', recorded('second-thin.lorepack'), '--activate');
    pulled.lore('pull', recorded('remote'));
    for (const folder of [unpacked, pulled]) {
      expect(folder.json('search', 'recordings')).toMatchObject({
        buildId: second,
        hits: [{ text: expect.stringContaining('90') }],
      });
    }
    pulled.lore('verify', recorded('proof.json'), '--build', second);
  });

  test('its program runs', async () => {
    const project = restored();
    const { output } = project.start(['serve', '--port', '0']);
    const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout + output.stderr)?.[0];
    await expect.poll(address, { timeout: 60_000 }).toBeDefined();
    const program = [join(RELEASES, `program-${version}.mjs`), LORE, address()];
    const { status, stderr } = spawnSync(process.execPath, program, { cwd: project.root, env: project.env });
    expect(status, String(stderr)).toBe(0);
  });
});
