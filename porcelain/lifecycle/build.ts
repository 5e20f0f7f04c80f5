import { isDamage, LoreError } from '../../objects/errors.ts';
import { Link } from '../../objects/link.ts';
import { baseName } from '../../objects/names.ts';
import type { LogEvent, Receipt } from '../../objects/store/log.ts';
import type { Transaction } from '../../objects/store/transaction.ts';
import { frozenLockfile, lockfileDrift, writeLockfile } from '../../plumbing/compiler/lockfile.ts';
import { openGate, type TestPolicy } from '../../plumbing/context-tests/gate.ts';
import { materialise } from '../../plumbing/materialise.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { type Sealed, sealTree } from '../../plumbing/seal-tree.ts';
import { checkpoint, type Task } from '../../plumbing/task.ts';
import { reusableBuilds } from '../../plumbing/wholeness.ts';
import { type WrittenTree, writeTree } from '../../plumbing/write-tree.ts';
import type { TestReport } from '../../runtime/contracts/tests.ts';
import type { IndexedDocument } from '../../runtime/projection/indexed-document.ts';
import type { FreshSession } from '../../targets/local/slots.ts';

export interface BuildOptions extends Task {
  message?: string | undefined;
  /** False leaves a validated candidate. */
  activate?: boolean | undefined;
  skipBroken?: boolean | undefined;
  /** Refuse to change `lore.lock`. */
  frozen?: boolean | undefined;
  /** For builds that no person asked for: build nothing while a rollback or an activation pins the active build. */
  keepPin?: boolean | undefined;
  /** A watcher's word that nothing but these paths changed since the build `since`. Ignored if another is active. */
  changes?: { since: Link<'build'>; paths: string[] } | undefined;
  /** What a failure of `lore.test.yaml` does. The default is `require`. */
  tests?: TestPolicy | undefined;
  /** Runs on the validated candidate. If it rejects, the candidate is logged and stays inactive. */
  verify?: ((candidate: Link<'build'>) => Promise<void>) | undefined;
}

export interface BuildResult extends Sealed, Omit<WrittenTree, 'tree' | 'inventory'> {
  /** `unchanged`: it was active already. `pinned`: nothing was built, and this is the pinned build. */
  state: 'activated' | 'candidate' | 'unchanged' | 'pinned';
  /** The build that was active before. */
  previous: Link<'build'> | undefined;
  /** Absent when no test ran. */
  tests?: TestReport | undefined;
  durationMs: number;
}

const NO_WORK = { parsed: 0, reused: 0, broken: [], secrets: [], settingWarnings: [] };

function receiptOf(started: Date, { parsed, reused }: WrittenTree): Receipt {
  const completed = new Date();
  return {
    startedAt: started.toISOString(),
    completedAt: completed.toISOString(),
    durationMs: Math.max(0, completed.getTime() - started.getTime()),
    cache: { reusedArtifacts: reused, rebuiltArtifacts: parsed },
    platform: `${process.platform}-${process.arch}`,
    nodeVersion: process.versions.node,
  };
}

function refuseEmptyOverImport({ store }: Repository, { build }: Sealed): void {
  const { active } = store.refs();
  if (build.counts.artifacts > 0 || !active || store.history().builds.get(active)?.origin !== 'import') return;
  const message = 'The active build was imported, and this folder has no sources to replace it with.';
  throw new LoreError('LORE_E_SOURCE_MISSING', message, 'Add the sources, or go on using the imported build.');
}

const feeding = (session: FreshSession) => (path: string, document: IndexedDocument) =>
  session.add(path, { name: baseName(path), artifact: new Link('artifact', document.artifact) }, document);

/** Writes, seals and materialises the candidate. With no projection to patch, indexing runs beside parsing. */
async function makeCandidate(repository: Repository, transaction: Transaction, options: BuildOptions) {
  const { signal, progress, skipBroken, changes } = options;
  const project = await repository.project();
  const drift = await lockfileDrift(project);
  if (drift && options.frozen) throw frozenLockfile(drift);

  const { base, spare } = await reusableBuilds(transaction, options);
  const workspace = { draft: transaction.draft, objects: repository.objects };
  const slots = await repository.slots();
  const early = slots.heldBuilds().length === 0 ? slots.beginFresh() : undefined;
  try {
    const changedPaths = changes?.since.id === repository.store.refs().active ? changes?.paths : undefined;
    const settings = { signal, progress, base, spare, skipBroken, changedPaths, onDocument: early && feeding(early) };
    const written = await writeTree(repository, project, workspace, settings);
    const sealed = await sealTree(workspace, project, written.tree, base);
    refuseEmptyOverImport(repository, sealed);
    await checkpoint(options);
    transaction.publish();
    await materialise(repository, sealed.link, options, early);
    repository.inventories.hold(written.tree, written.inventory, !changedPaths && written.tree.id !== base?.tree.id);
    if (drift) writeLockfile(project);
    return { written, sealed };
  } finally {
    early?.abort();
  }
}

async function buildLocked(repository: Repository, transaction: Transaction, options: BuildOptions) {
  const started = new Date();
  const refs = repository.store.refs();
  const previous = refs.active === undefined ? undefined : new Link('build', refs.active);
  if (previous && refs.pinned && options.keepPin) {
    const build = await repository.objects.read(previous);
    return { ...NO_WORK, link: previous, build, state: 'pinned', previous, durationMs: 0 } satisfies BuildResult;
  }

  const gate = await openGate(repository, options.tests ?? 'require', options);
  const { written, sealed } = await makeCandidate(repository, transaction, options);
  const { message, activate = true } = options;
  const build = sealed.link.id;
  const receipt = receiptOf(started, written);
  const events: LogEvent[] = refs.latest !== build || message ? [{ event: 'build', build, message, receipt }] : [];
  let tests: TestReport | undefined;
  try {
    tests = await gate(sealed.link);
    await options.verify?.(sealed.link);
  } catch (error) {
    if (!options.signal?.aborted) transaction.commit(events);
    throw error;
  }
  await checkpoint(options);
  if (activate && (refs.active !== build || refs.pinned)) events.push({ event: 'activate', build, pinned: false });
  transaction.commit(events);
  if (activate) transaction.trustPacks();

  const { tree: _tree, inventory: _inventory, ...work } = written;
  const state = refs.active === build ? 'unchanged' : activate ? 'activated' : 'candidate';
  return { ...work, ...sealed, state, previous, tests, durationMs: receipt.durationMs } satisfies BuildResult;
}

/** Write the tree, seal it, materialise it, move the ref: all under the lock. A failure leaves the active build. */
export async function buildProject(repository: Repository, options: BuildOptions = {}): Promise<BuildResult> {
  const attempt = () => repository.exclusive(options, (transaction) => buildLocked(repository, transaction, options));
  try {
    return await attempt();
  } catch (error) {
    // Meeting damage has put the packs in doubt, so the second attempt verifies them and makes again what is lost.
    if (isDamage(error)) return attempt();
    throw error;
  }
}
