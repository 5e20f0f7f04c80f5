import { isDamage, LoreError } from '../objects/errors.ts';
import type { Entry } from '../objects/kinds/tree.ts';
import { type Kind, Link, shortBuildId, withoutBuildPrefix } from '../objects/link.ts';
import { normalisePath } from '../objects/names.ts';
import type { Store } from '../objects/store/store.ts';
import { findEntry } from '../objects/tree-walk.ts';
import { invalidArgument } from './command/input.ts';
import { counted, someOf } from './command/wording.ts';

const ID_PREFIX = /^[0-9a-f]{4,64}$/;
const DOWN_THE_STACK = /^active~(\d*)$/;
const TAG_NAME = /^[A-Za-z0-9][A-Za-z0-9._+/-]{0,99}$/;
const RESERVED_NAME = /^(?:active$|lore_|tags\/|[0-9a-f]{12,}$)/;

const unknownRevision = (message: string, remediation = 'Run `lore log` to see the builds.') =>
  new LoreError('LORE_E_UNKNOWN_REVISION', message, remediation);

/** What tells a tag from `active` among the refs. A revision may leave it out. */
export const TAG_PREFIX = 'tags/';

export const tagNameOf = (ref: string): string => (ref.startsWith(TAG_PREFIX) ? ref.slice(TAG_PREFIX.length) : ref);

/** Refuses a name that another kind of revision could be taken for. */
export function checkTagName(name: string): void {
  if (TAG_NAME.test(name) && !RESERVED_NAME.test(name)) return;
  throw invalidArgument(
    `"${name}" cannot be a tag.`,
    'Use up to 100 letters, digits and . _ + / -, such as v1.2. It may not be "active" or look like an ID.',
  );
}

export function activeBuild(store: Store, { active } = store.refs()): Link<'build'> {
  if (active) return new Link('build', active);
  throw new LoreError('LORE_E_NO_BUILD', 'This project has no active build.', 'Run `lore build`.');
}

function downTheStack(store: Store, steps: number): Link<'build'> {
  const active = activeBuild(store);
  const refs = store.refs();
  if (steps === 0) return active;
  if (steps === 1 && refs.previous) return new Link('build', refs.previous);
  const build = store.buildDownTheStack(steps, refs);
  if (build) return new Link('build', build);
  const { stack } = store.history(refs);
  const cut = stack.some(({ cutBelow }) => cutBelow) ? ', since others were pruned' : '';
  throw unknownRevision(
    `There is no active~${steps}: history holds ${counted(stack.length - 1, 'earlier build')}${cut}.`,
  );
}

/** The log vouches for a build whose own object is lost, so that it can still be named and pruned. */
async function kindOf(store: Store, id: string): Promise<Kind> {
  try {
    return (await store.objects.readAny(id)).type;
  } catch (error) {
    if (isDamage(error) && store.history().builds.has(id)) return 'build';
    throw error;
  }
}

/** A short prefix that fits one logged build means that build, whatever other objects it fits. */
async function byPrefix(store: Store, name: string): Promise<Link> {
  const prefix = withoutBuildPrefix(name).toLowerCase();
  if (!ID_PREFIX.test(prefix)) throw unknownRevision(`"${name}" is neither a tag nor an ID.`);
  let ids = store.packs.ids(prefix);
  if (ids.length !== 1) {
    const { builds, pruned } = store.history();
    const fits = (id: string) => id.startsWith(prefix);
    const logged = [...builds.keys()].filter(fits);
    if (logged.length > 0) ids = logged;
    else if (ids.length === 0 && [...pruned].some(fits)) throw unknownRevision(`Build ${name} was pruned.`);
  }
  const [id, other] = ids;
  if (id === undefined) throw unknownRevision(`No tag is named ${name}, and no ID starts with it.`);
  if (other !== undefined) {
    const message = `${name} could mean ${someOf(ids.map((one) => one.slice(0, prefix.length + 8)))}.`;
    throw new LoreError('LORE_E_AMBIGUOUS_REVISION', message, 'Give more of the ID.');
  }
  const type = await kindOf(store, id);
  // A pruned build's objects linger while a slot holds it. Plumbing may also have sealed it anew.
  const isPruned = type === 'build' && store.history().pruned.has(id);
  if (isPruned && !store.refs().recent.some((made) => made.id === id))
    throw unknownRevision(`Build ${name} was pruned.`);
  return new Link(type, id);
}

async function byName(store: Store, name: string): Promise<Link> {
  if (name === 'active' || name === '') return activeBuild(store);
  const steps = DOWN_THE_STACK.exec(name)?.[1];
  if (steps !== undefined) return downTheStack(store, Number(steps || 1));
  const tag = store.refs().tags.find((one) => one.name === tagNameOf(name));
  return tag ? new Link('build', tag.build) : byPrefix(store, name);
}

async function asTree(store: Store, link: Link, revision: string): Promise<Link<'tree'>> {
  if (link.kind === 'build') return (await store.objects.read(new Link('build', link.id))).tree;
  if (link.kind === 'tree') return new Link('tree', link.id);
  throw unknownRevision(`${revision} is a ${link.kind}, not a build or a folder.`);
}

function linkOfEntry(entry: Entry | undefined, path: string, where: string): Link {
  if (!entry) throw unknownRevision(`${where} has no ${path}.`, 'Run `lore ls-tree -r active` to see the paths.');
  if ('tree' in entry) return entry.tree;
  if ('artifact' in entry) return entry.artifact;
  throw unknownRevision(`${path} was skipped (${entry.skipped}), so it has no object.`, 'Run `lore inspect warnings`.');
}

/** Takes `active`, `active~N`, a tag, an ID or a unique prefix, each optionally followed by `:<path>`. */
export async function resolveRevision(store: Store, revision: string): Promise<Link> {
  if (revision === '') throw unknownRevision('The revision is empty.');
  const colon = revision.indexOf(':');
  if (colon < 0) return byName(store, revision);
  const [name, path] = [revision.slice(0, colon), normalisePath(revision.slice(colon + 1))];
  const link = await byName(store, name);
  const entry = await findEntry(store.objects, await asTree(store, link, name), path);
  return linkOfEntry(entry, path, link.kind === 'build' ? `Build ${shortBuildId(link.id)}` : `Tree ${name}`);
}

export async function resolveBuild(store: Store, revision = 'active'): Promise<Link<'build'>> {
  const link = await resolveRevision(store, revision);
  if (link.kind !== 'build') throw unknownRevision(`${revision} is a ${link.kind}, not a build.`);
  return new Link('build', link.id);
}

/** A build stands for its root tree. */
export const resolveTree = async (store: Store, revision: string): Promise<Link<'tree'>> =>
  asTree(store, await resolveRevision(store, revision), revision);
