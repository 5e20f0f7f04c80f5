import { hasCode } from '../../objects/errors.ts';
import { buildIdOf, type Link } from '../../objects/link.ts';
import { normalisePath } from '../../objects/names.ts';
import type { Store } from '../../objects/store/store.ts';
import { findEntry } from '../../objects/tree-walk.ts';
import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { findSource } from '../../runtime/sources/find-source.ts';
import { SKIP_MESSAGES } from '../../runtime/warnings.ts';
import { sourceStateOf } from '../reading/open-build.ts';
import { BUILD_VIEWS, type Inspection } from './inspect-build.ts';
import { inspectSource } from './inspect-source.ts';

/** An item that is neither a view nor a path in the build may be another build. */
async function buildNamedBy(store: Store, link: Link<'build'>, item: string): Promise<Link<'build'> | undefined> {
  const { tree } = await store.objects.read(link);
  if (BUILD_VIEWS.has(item) || (await findEntry(store.objects, tree, normalisePath(item)))) return undefined;
  return resolveBuild(store, item).catch((error) => {
    if (hasCode(error, 'LORE_E_UNKNOWN_REVISION')) return undefined;
    throw error;
  });
}

async function inspect({ objects }: Store, link: Link<'build'>, item: string): Promise<Inspection> {
  const build = await objects.read(link);
  const view = BUILD_VIEWS.get(item);
  if (view) return view(objects, build);
  const path = normalisePath(item);
  const entry = await findEntry(objects, build.tree, path);
  if (!entry || !('skipped' in entry)) return inspectSource(objects, build, await findSource(objects, link, item));
  const message = SKIP_MESSAGES[entry.skipped];
  return { json: { path, skipped: entry.skipped, message }, human: [`${path}: ${message}`] };
}

export default defineCommand({
  arguments: [
    { name: 'item', optional: true, help: `${[...BUILD_VIEWS.keys()].join(', ')}, a source's path or a revision` },
  ],
  flags: { build: BUILD_FLAG },
  examples: ['lore inspect', 'lore inspect warnings', 'lore inspect docs/pricing.md --build active~1'],
  async run(input, context) {
    const { store } = context.repository();
    const [item = 'build'] = input.arguments;
    const within = await resolveBuild(store, input.text('build'));
    const named = await buildNamedBy(store, within, item);
    const link = named ?? within;
    const { json, human } = await inspect(store, link, named ? 'build' : item);
    const sourceState = await sourceStateOf(context, link, !named && !input.has('build'));
    const heading = named || item === 'build' ? [context.style.bold(buildIdOf(link))] : [];
    return { json: { buildId: buildIdOf(link), sourceState, ...json }, human: [...heading, ...human] };
  },
});
