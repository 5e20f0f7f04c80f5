// Writes what this release stores into fixtures/releases/<version>, for the tests of every later release to open.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { bundleIfStale, ROOT } from './bundle.mjs';

const CONFIG = `version: 1
name: recorded
sources:
  - root: docs
    exclude: "drafts/**"
rules:
  - match: retention.md
    authority: 90
    supersedes: old.md
  - match: old.md
    status: archived
context:
  defaultProfile: coding
package:
  includeOriginals: true
`;

const folder = join(ROOT, 'fixtures', 'releases', manifest.version);
if (fs.existsSync(folder)) throw new Error(`${folder} exists, and a release is recorded once.`);
const project = join(folder, 'project');
fs.mkdirSync(join(project, 'docs'), { recursive: true });
await bundleIfStale();

const write = (path, text) => fs.writeFileSync(join(project, path), text);
const lore = (...args) =>
  JSON.parse(execFileSync(process.execPath, [join(ROOT, 'dist', 'lore.cjs'), '--json', ...args], { cwd: project }));

write('lore.yaml', CONFIG);
write('docs/old.md', '# Old policy\n\nNothing is kept.\n');
write('docs/logo.png', 'Not an image.');
write('docs/plans.csv', 'plan,price\nSolo,19\nTeam,29\n');
write('docs/retention.md', '# Retention\n\nRecordings are kept for 30 days.\n');
const first = lore('build', '-m', 'First').buildId;
lore('tag', 'v1');
lore('pack', '--output', '../first.lorepack');
write('docs/retention.md', '# Retention\n\nRecordings are kept for 90 days.\n');
const second = lore('build', '-m', 'Second').buildId;
lore('pack', '--since', 'v1', '--output', '../second-thin.lorepack');
lore('push', '../remote');
lore('prove', 'active:docs/retention.md', lore('search', 'recordings').hits[0].id, '--output', '../proof.json');

// Git ignores a folder named .lore, and what is derived need not be kept.
fs.renameSync(join(project, '.lore'), join(folder, 'store'));
for (const name of ['cache', 'tmp', 'lock', '.gitignore']) fs.rmSync(join(folder, 'store', name), { recursive: true });
fs.writeFileSync(join(folder, 'builds.json'), `${JSON.stringify({ first, second }, null, 2)}\n`);
