import fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type EmbeddingProfile, POOLINGS } from '../../objects/kinds/embedding-profile.ts';
import { buildIdOf, Link, shortBuildId } from '../../objects/link.ts';
import { defineCommand, type Outcome, YES_FLAG } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { CONFIG_FILE } from '../../plumbing/compiler/config.ts';
import { embedBuild } from '../../plumbing/embed.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { refuseUnboundedScan } from '../../runtime/semantic/matrix.ts';
import { modelFolder, packageFolder } from '../../targets/local/semantic/model-files.ts';
import { vectorFolder } from '../../targets/local/semantic/vector-cache.ts';
import { buildProject } from '../lifecycle/build.ts';
import { chooseModel, type Wishes } from './choose-model.ts';
import { writeProfile } from './configure.ts';
import { hasWork, install, planInstall, planLines } from './installation.ts';

type Profile = EmbeddingProfile | undefined;

async function stateOf(repository: Repository) {
  const { active } = repository.store.refs();
  const link = active === undefined ? undefined : new Link('build', active);
  const build = link && (await repository.objects.read(link));
  const built = build?.settings.semantic;
  // A folder that only holds imported builds has no setting to change, and takes the model that its build names.
  const isImported = built !== undefined && !fs.existsSync(join(repository.root, CONFIG_FILE));
  const configured = isImported ? built : (await repository.project()).settings.semantic;
  return { link, passages: build?.counts.chunks ?? 0, built, configured };
}

/** Brings `lore.yaml` and the active build to `profile`, or leaves both as they were. A pin is kept. */
async function adopt(context: Context, profile: Profile): Promise<{ link: Link<'build'>; isAdopted: boolean }> {
  const repository = context.repository();
  const { link, built, configured } = await stateOf(repository);
  const isConfigured = isDeepStrictEqual(configured, profile);
  if (link && isConfigured && isDeepStrictEqual(built, profile)) return { link, isAdopted: true };
  // This refuses a folder that has no sources to build.
  await repository.project();
  const undo = isConfigured ? undefined : await writeProfile(repository.root, profile);
  try {
    const { signal, progress, note } = context;
    const result = await buildProject(repository, { signal, progress, note, keepPin: true });
    return { link: result.link, isAdopted: isDeepStrictEqual(result.build.settings.semantic, profile) };
  } catch (error) {
    undo?.();
    throw error;
  }
}

const pinnedLine = (link: Link<'build'>): string =>
  `${CONFIG_FILE} is set, but build ${shortBuildId(link)} is pinned. \`lore build\` ends the pin and applies it.`;

async function enable(context: Context, wishes: Wishes, { isDryRun = false, isAgreed = false }): Promise<Outcome> {
  const repository = context.repository();
  const { configured, passages } = await stateOf(repository);
  const choice = await chooseModel(context, wishes, configured);
  refuseUnboundedScan(passages, choice.profile.dimensions);
  const plan = await planInstall(choice, wishes.offline);
  if (isDryRun) return { json: plan, human: [...planLines(plan), 'Nothing was changed.'] };

  context.note(planLines(plan).join('\n'));
  if (!isAgreed && (hasWork(plan) || !isDeepStrictEqual(configured, choice.profile))) {
    await context.confirm(`${hasWork(plan) ? 'Install this' : 'Use this'}, and build with semantic search?`);
  }
  await install(context, choice, plan);
  const { link, isAdopted } = await adopt(context, choice.profile);
  const embedded = isAdopted ? await embedBuild(repository, link, context) : 0;
  const done = `Build ${shortBuildId(link)} has semantic search. ${counted(embedded, 'passage')} had to be embedded.`;
  return {
    json: { buildId: buildIdOf(link), enabled: true, applied: isAdopted, embedded, ...plan },
    human: [isAdopted ? done : pinnedLine(link)],
  };
}

async function disable(context: Context): Promise<Outcome> {
  const repository = context.repository();
  const { configured } = await stateOf(repository);
  const { link, isAdopted } = await adopt(context, undefined);
  const folders = [vectorFolder(repository.store.cache.folder), packageFolder(), configured && modelFolder(configured)];
  const kept = folders.filter((folder) => folder !== undefined).filter((folder) => fs.existsSync(folder));
  return {
    json: { buildId: buildIdOf(link), enabled: false, applied: isAdopted, kept },
    human: [
      isAdopted ? `Build ${shortBuildId(link)} matches only words.` : pinnedLine(link),
      ...(kept.length > 0 ? ['Older builds and other projects may use these. Delete them to free the space:'] : []),
      ...kept.map((folder) => `  ${folder}`),
    ],
  };
}

const INSTALL_FLAGS = {
  model: { value: 'owner/name', help: 'An ONNX embedding model, in place of the default' },
  revision: { value: 'name', help: "The model's branch, tag or commit" },
  pooling: { value: 'method', choices: POOLINGS, help: 'As the model was trained (default: mean)' },
  'query-prefix': { value: 'text', help: 'What the model expects before a query' },
  'passage-prefix': { value: 'text', help: 'What the model expects before a passage' },
  from: { value: 'folder', help: 'Copy the model from this folder instead of its hub' },
  'dry-run': { help: 'Show what would be installed, and change nothing' },
};

export default defineCommand({
  description:
    'Installs an embedding model for this user, names it in lore.yaml, builds, and embeds the passages. Run it again ' +
    'to go on after an interruption, or to set up another machine.',
  flags: {
    ...INSTALL_FLAGS,
    offline: { help: 'Use only what is cached or in --from' },
    disable: { help: 'Take semantic search out of the project' },
    yes: YES_FLAG,
  },
  examples: [
    'lore enhance semantic',
    'lore enhance semantic --offline --from ./all-MiniLM-L6-v2 --yes',
    'lore enhance semantic --disable',
  ],
  run(input, context) {
    if (input.has('disable')) {
      const given: Input = input;
      const other = Object.keys(INSTALL_FLAGS).find((flag) => given.has(flag));
      if (other) throw invalidArgument(`--disable cannot go with --${other}.`, 'Leave one of them out.');
      return disable(context);
    }
    const wishes = {
      model: input.text('model'),
      revision: input.text('revision'),
      folder: input.text('from'),
      offline: input.has('offline'),
      pooling: input.choice('pooling', POOLINGS),
      queryPrefix: input.text('query-prefix'),
      passagePrefix: input.text('passage-prefix'),
    };
    return enable(context, wishes, { isDryRun: input.has('dry-run'), isAgreed: input.has('yes') });
  },
});
