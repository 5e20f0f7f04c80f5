import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL_ACCOUNT } from '../targets/cloudflare/local-mode/stand-in.ts';
import { userCacheFolder } from '../targets/local/slot-folder.ts';
import { folderWith, REPOSITORY, scratchFolder, writeFiles } from './support/cli.ts';
import { fakeClaude } from './support/clients.ts';
import { loopbackAccount, serve } from './support/cloudflare/account.ts';
import { installedWrangler, memoryPlatform } from './support/cloudflare/platforms.ts';
import { blocksOf, PAGES } from './support/manual.ts';
import { concept, create, scriptedModel } from './support/scripted-model.ts';
import { freePort, terminalIn } from './support/terminal.ts';
import { TOY_MODEL, toyProject } from './support/toy-model.ts';
import { CLAUDE_FILE, fixture, line } from './support/transcripts.ts';

const REFUNDS = '# Refunds\n\nThe refund window is 30 days. Gift cards are never refunded.\n'.padEnd(120, '\n-');
const copy = (from, to) => fs.cpSync(join(REPOSITORY, from), to, { recursive: true });
const append = (project, path, text) => fs.appendFileSync(project.path(path), text);
const codeOf = (page) => blocksOf(page, 'sh', 'console', 'ts', 'js');

/** The example project, built, with the files and clients that the manual takes for granted. */
async function example() {
  const project = folderWith({ 'docs/refunds.md': REFUNDS });
  copy('fixtures/product-research', project.root);
  project.lore('build');
  project.env.LORE_DEV_PORT = String(await freePort());
  const type = terminalIn(project, { claude: fakeClaude() });
  return { ...project, type: (script, cwd) => type(script.replaceAll('43110', project.env.LORE_DEV_PORT), cwd) };
}

/** Makes `count` more builds, and gives their IDs. */
const edited = (project, count) =>
  Array.from({ length: count }, (_, edition) => {
    append(project, 'README.md', `\nEdition ${edition}.\n`);
    return project.json('build').buildId;
  });

/** Pins the built package in the project's package.json. */
async function dependOnLorepack(project) {
  const folder = scratchFolder();
  copy('dist', join(folder, 'dist'));
  const { scripts, devDependencies, ...manifest } = JSON.parse(fs.readFileSync(join(REPOSITORY, 'package.json')));
  writeFiles(folder, { 'package.json': JSON.stringify(manifest) });
  project.write({ 'package.json': JSON.stringify({ type: 'module', dependencies: { lorepack: `file:${folder}` } }) });
  await project.type('npm install --no-audit');
}

function staticHost(folder) {
  const answer = ({ url }) =>
    fs.promises.readFile(join(folder, new URL(url).pathname)).then(
      (bytes) => new Response(bytes),
      () => new Response(null, { status: 404 }),
    );
  return serve(answer);
}

const runModule = (project, code) => project.type(`node --input-type=module <<'END'\n${code}\nEND`);

/** How to run each page that needs more than the example. The parameters are its blocks of code. */
const WALKS = {
  async 'README.md'(start, lifecycle, agent) {
    const project = await example();
    const clone = scratchFolder();
    const tracked = execFileSync('git', ['ls-files', '-z'], { cwd: REPOSITORY, encoding: 'utf8' }).split('\0');
    for (const path of tracked.filter((path) => path && fs.existsSync(join(REPOSITORY, path))))
      copy(path, join(clone, path));
    copy('dist', join(clone, 'dist'));
    fs.writeFileSync(join(clone, 'dist/.built'), '');
    fs.symlinkSync(join(REPOSITORY, 'node_modules'), join(clone, 'node_modules'));
    writeFiles(project.home, { 'handbook/refunds.md': REFUNDS });

    const started = await project.type(start.replace('npm test', 'npm test -- test/layout'), clone);
    expect(started).toMatch(/^Studio +http.*1 passed/ms);
    const printed = await project.type(lifecycle + agent, clone);
    expect(printed).toMatch(/90 days.*1 parsed.*\+Exports are kept.*Rolled back.*Claude Code: connected/s);
  },

  async 'docs/api.md'(rest, sdk, inProcess) {
    const project = await example();
    await dependOnLorepack(project);
    edited(project, 3);
    expect(await project.type(`lore serve\n${rest}`)).toMatch(/refund window is 30 days.*Edition 2/s);
    expect(await runModule(project, `${sdk}console.log(hits[0].text);`)).toContain('30 days');
    const bundle = await runModule(project, `${inProcess.replace('./research', '.')}console.log(bundle.citations);`);
    expect(bundle).toContain('data/pricing.xlsx');
  },

  async 'docs/clients.md'(connecting) {
    const project = await example();
    writeFiles(project.home, { 'code/handbook/refunds.md': REFUNDS });
    expect(await project.type(connecting, join(project.home, 'code'))).toContain('Claude Code: connected');
    expect(fs.readFileSync(join(project.home, '.claude.json'), 'utf8')).not.toContain('lore.cjs');
  },

  async 'docs/deploying.md'(local, setUp, inCi, upkeep, realAccount) {
    await installedWrangler();
    const [trial, port] = [await example(), await freePort()];
    trial.env.XDG_CACHE_HOME = userCacheFolder();
    const withToken = local.replace(/^lore target add[^#\n]*/, `TOKEN=$($& --yes | grep -o 'lore_token_[^ ]*') `);
    const answer = await trial.type(withToken.replace('target serve', '$& --port 8787').replaceAll('8787', port));
    expect(answer).toContain('refund window is 30 days');

    const [project, account] = [await example(), await loopbackAccount(await memoryPlatform())];
    Object.assign(project.env, account.env);
    const onAccount = (script) => project.type(script.replace(/target add cloudflare/, `$& --url ${account.url}`));
    expect(await onAccount(setUp)).toContain('Deployed');
    const builds = [];
    for (const passwords of ['# Passwords\n', null, null]) {
      project.write({ 'notes/passwords.md': passwords });
      builds.push(...edited(project, 1));
      project.write({ '.lore/targets': null });
      const ci = inCi
        .replace('TOKEN=…', `TOKEN=${account.env.CLOUDFLARE_API_TOKEN}`)
        .replace('ID=…', `ID=${LOCAL_ACCOUNT}`);
      expect(await onAccount(ci)).toContain(`Deployed  ${builds.at(-1).slice(0, 17)}`);
    }
    await onAccount(upkeep.replace('lore_61c30e', builds[2]));
    // test/porcelain/deploy/workerd.slow.test.ts runs this script, which takes minutes.
    expect(realAccount).toContain('node .dev/check-cloudflare.mjs');
  },

  async 'docs/exchange.md'(archives, remotes, signing, proofs, sdk, inCi) {
    const project = await example();
    const remote = join(project.home, 'remote');
    await project.type(archives + signing);
    const [pushing, pulling] = remotes.replace('/mnt/team/handbook', remote).split('\n\n');
    await project.type(`lore tag stable\n${pushing}`);
    const url = await staticHost(remote);
    await project.type(pulling.replace('https://example.com/handbook', url), scratchFolder());

    const { buildId, hits } = project.json('search', 'gift cards');
    await project.type(proofs.replace('3fa9c2d1', hits[0].id).replace('lore_b7f2a9c1d4e8', buildId));
    await dependOnLorepack(project);
    const json = JSON.stringify(fs.readFileSync(project.path('proof.json'), 'utf8'));
    expect(await runModule(project, `const json = ${json};\n${sdk}console.log(text);`)).toContain('Gift cards');

    const [OUT, REMOTE, KEY_FILE] = ['out', 'releases', 'key'].map((name) => join(project.home, name));
    const SIGNING_KEY = fs.readFileSync(project.path('release.key'), 'utf8');
    Object.assign(project.env, { OUT, REMOTE, KEY_FILE, SIGNING_KEY });
    for (const release of [1, 2]) {
      const [released] = edited(project, 1);
      project.write({ '.lore': null });
      await project.type(inCi);
      expect(JSON.parse(fs.readFileSync(join(OUT, 'manifest.json'))).buildId, `release ${release}`).toBe(released);
    }
  },

  async 'docs/notes.md'(context, superseding) {
    const project = folderWith();
    copy('fixtures/notes', project.root);
    const type = terminalIn(project);
    for (const session of [context, superseding]) {
      const [, command, shown] = /^\$ (.*?)\n(.*?)(?:…\n)?$/s.exec(session);
      expect(await type(command)).toContain(shown);
    }
  },

  async 'docs/semantic.md'(enhancing) {
    const project = toyProject({ 'leave.md': '# Time off\n\nA holiday is paid.\n' });
    const toy = `--offline --model ${TOY_MODEL} --from ${project.modelFolder}`;
    expect(await terminalIn(project)(enhancing.replace('enhance semantic', `$& ${toy}`))).toContain('holiday is paid');
  },

  async 'docs/serving.md'(developing, offLoopback) {
    const [project, other] = [await example(), await example()];
    writeFiles(project.home, { 'code/research/refunds.md': REFUNDS });
    expect(await project.type(developing, join(project.home, 'code'))).toContain('Claude Code: connected');
    expect(await other.type(offLoopback.replace('0.0.0.0', '127.0.0.1'))).toContain(other.json('status').buildId);
  },

  async 'docs/transcripts.md'(searching) {
    const project = folderWith({ 'lore.yaml': `version: 1\nname: shop\n${blocksOf('docs/transcripts.md', 'yaml')}` });
    const today = { cwd: '/Users/ada/code/shop', timestamp: new Date().toISOString() };
    const edit = { type: 'tool_use', id: 'a', name: 'Edit', input: { file_path: `${today.cwd}/src/store/carts.ts` } };
    const turns =
      line('user', 'Go on.', today) + line('assistant', [{ type: 'text', text: 'Postgres locks.' }, edit], today);
    writeFiles(project.home, {
      '.claude/projects/-Users-ada-code-shop/carts.jsonl': fixture(CLAUDE_FILE) + turns.repeat(6),
      '.codex/sessions/2026/none.jsonl': '',
    });
    expect(await terminalIn(project)(searching)).toMatch(/^1\. claude\/carts.jsonl/m);
  },

  async 'docs/wiki.md'(compiling) {
    const [project, model] = [folderWith({ 'refunds.md': REFUNDS }), await scriptedModel()];
    project.lore('init');
    project.lore('build');
    append(project, 'lore.yaml', blocksOf('docs/wiki.md', 'yaml')[0].replace(/http:\S+/, model.endpoint));
    model.concepts = () => [concept('Refund window')];
    model.operations = (request) => [
      create(request, 'Refund window', 'A lost [[Parcel]] is refunded within 30 days.'),
      create(request, 'Parcel', 'See the [[Refund window]].'),
    ];
    expect(await terminalIn(project)(compiling)).toContain('+ wiki/refund-window.md');
  },
};

test.each(PAGES.filter((page) => codeOf(page).length > 0))('the commands in %s run', async (page) => {
  const [blocks, walk] = [codeOf(page), WALKS[page]];
  if (!walk) return expect((await example()).type(blocks.join(''))).resolves.not.toBe('');
  expect(blocks).toHaveLength(walk.length);
  await walk(...blocks);
});
