import { LoreError } from '../../objects/errors.ts';
import type { Capability } from '../../objects/kinds/build.ts';
import { type Link, shortBuildId } from '../../objects/link.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { describeFailures } from '../../plumbing/context-tests/gate.ts';
import { readSuite } from '../../plumbing/context-tests/suite.ts';
import { clearToSend, type SendOptions } from '../../plumbing/exchange/outgoing.ts';
import { runContextTests } from '../../runtime/expectations/run.ts';
import { applyPlan, refuseBreaches } from '../../targets/cloudflare/deploy/apply.ts';
import { refuseIfLeased, targetMoved } from '../../targets/cloudflare/deploy/lease.ts';
import { type DeployPlan, planDeploy } from '../../targets/cloudflare/deploy/plan.ts';
import { applyPrune, planPrune } from '../../targets/cloudflare/deploy/prune.ts';
import { readState } from '../../targets/cloudflare/deploy/state.ts';
import type { Target } from '../../targets/cloudflare/deploy/target.ts';
import type { ProjectTests } from '../../targets/cloudflare/deploy/verify.ts';
import { workerScript } from '../../targets/cloudflare/worker-script.ts';
import { buildProject } from '../lifecycle/build.ts';
import { describeFailure } from '../shell/failure.ts';
import { type BuildChoice, storedBuildToDeploy, supplyOf, withBuildToDeploy } from './choose-build.ts';
import { newReceiptId, type Receipt, Receipts } from './receipts.ts';
import { RECORD_FORMAT } from './records.ts';
import { renderDeployPlan } from './render-plan.ts';
import type { TargetRecord } from './target-file.ts';

export interface DeployOptions extends BuildChoice {
  yes: boolean;
  skipTests: boolean;
  repair: boolean;
  allowedLosses: string[];
  send: SendOptions;
  resumed?: Receipt | undefined;
}

function refuseLoss(lost: Capability[], allowed: string[]): void {
  const [first] = lost.filter((capability) => !allowed.includes(capability));
  if (!first) return;
  throw new LoreError(
    'LORE_E_CAPABILITY_LOSS',
    `The build has ${first}, which this target lacks. Nothing was changed.`,
    `To deploy without it, add --allow-capability-loss ${first}.`,
  );
}

async function projectTests(context: Context, build: Link<'build'>): Promise<ProjectTests | undefined> {
  const suite = await readSuite(context.repository().root);
  if (!suite?.tests.length) return undefined;
  return async (candidate) => {
    const report = await runContextTests(candidate, suite, context.signal);
    if (report.failed === 0) return 'passed';
    const remediation = 'It was not activated on the target. Correct the sources or the tests, or add --skip-tests.';
    throw new LoreError('LORE_E_TESTS_FAILED', describeFailures(build, report), remediation);
  };
}

async function build(context: Context, { skipTests }: DeployOptions): Promise<Link<'build'>> {
  const { signal, progress, note } = context;
  const { link } = await buildProject(context.repository(), {
    signal,
    progress,
    note,
    keepPin: true,
    tests: skipTests ? 'skip' : 'require',
  });
  note(`Built ${shortBuildId(link)}.`);
  return link;
}

/** Shows the plan and gets consent. Sources are built only once there is consent, which `--yes` gives at the start. */
async function agreePlan(context: Context, target: Target, record: TargetRecord, id: string, options: DeployOptions) {
  const { resumed, repair, yes } = options;
  const chosen = await storedBuildToDeploy(context, options);
  const stored = chosen ?? (yes ? await build(context, options) : undefined);

  const seen = await readState(target.database, { withPacks: true });
  const { state } = seen;
  const receipts = new Receipts(context.repository().root, record.name);
  if (state.lease && receipts.isAbandoned(state.lease.holder)) state.lease = undefined;
  refuseIfLeased(state, id);
  if (resumed && state.generation !== resumed.previousGeneration && state.stack[0] !== stored?.id) throw targetMoved();

  const plan = await withBuildToDeploy(context, stored, async (link, supply) => {
    await clearToSend(supply.objects, link, options.send);
    return planDeploy(target, seen, { build: link, supply, script: workerScript(), repair }, context);
  });
  context.note(`${renderDeployPlan(context.style, record, plan.summary).join('\n')}\n`);
  refuseLoss(plan.summary.capabilities.lost, options.allowedLosses);
  refuseBreaches(plan.summary);
  if (repair) context.note('A repair then drops every other build from the target.');
  if (!yes) await context.confirm('Deploy?');
  if (!stored && (await build(context, options)).id !== plan.build.id) {
    throw new LoreError(
      'LORE_E_REF_CONFLICT',
      'The sources changed after the plan was made.',
      'Run `lore deploy` again.',
    );
  }
  return { ...plan, supply: supplyOf(context) };
}

function pendingReceipt(id: string, record: TargetRecord, { summary, state, repair = false }: DeployPlan): Receipt {
  return {
    format: RECORD_FORMAT,
    id,
    target: record.name,
    project: state.project,
    buildId: summary.buildId,
    previousBuildId: summary.previousBuildId,
    previousGeneration: state.generation,
    state: 'pending',
    startedAt: new Date().toISOString(),
    processId: process.pid,
    endpoint: `${record.url}/mcp`,
    capabilitiesLost: summary.capabilities.lost,
    repair,
  };
}

/** Plan, build if need be, upload, materialise, verify, activate, confirm. The receipt is written at each turn. */
export async function deploy(context: Context, target: Target, record: TargetRecord, options: DeployOptions) {
  const { store, root } = context.repository();
  const { signal, progress } = context;
  const receipts = new Receipts(root, record.name);
  const id = options.resumed?.id ?? newReceiptId(new Date());
  const plan = await agreePlan(context, target, record, id, options);
  const tests = options.skipTests ? undefined : await projectTests(context, plan.build);

  let receipt = options.resumed ?? pendingReceipt(id, record, plan);
  function update(change: Partial<Receipt>): void {
    const { calls: apiCalls, bytesSent } = target.client.usage;
    receipt = { ...receipt, ...change, usage: { apiCalls, bytesSent, rowsWritten: target.database.rowsWritten } };
    receipts.write(receipt);
  }
  update({ state: 'pending', processId: process.pid, error: undefined });
  try {
    await applyPlan(target, plan, {
      signal,
      progress,
      operation: id,
      tests,
      onActivated: ({ activatedAt, ...rest }) => update({ state: 'unconfirmed', deployedAt: activatedAt, ...rest }),
    });
    const cleanup = options.repair && (await planPrune(target, { keep: 0, local: store.packs }, context));
    if (cleanup) await applyPrune(target, cleanup, context);
  } catch (thrown) {
    const { code, message, remediation } = describeFailure(thrown);
    const isActivated = receipt.state === 'unconfirmed';
    update({ state: isActivated ? 'unconfirmed' : 'failed', error: { code, message } });
    if (isActivated || (code !== 'LORE_E_REMOTE' && code !== 'LORE_E_INTERRUPTED')) throw thrown;
    const resume = `\`lore deploy ${record.name} --resume ${id}\` goes on from here.`;
    throw new LoreError(code, message, code === 'LORE_E_REMOTE' ? `${remediation} ${resume}` : resume);
  }
  update({ state: 'active' });
  return { receipt, receiptPath: receipts.pathOf(id), plan: plan.summary };
}
