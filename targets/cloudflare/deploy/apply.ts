import { hasCode, LoreError } from '../../../objects/errors.ts';
import { SlotMoved } from '../../../runtime/projection/rows.ts';
import { ApiError } from '../api/api-error.ts';
import { type Activated, activate, confirm } from './activate.ts';
import { Lease, targetMoved } from './lease.ts';
import { uploadPacks } from './packs.ts';
import { type DeployPlan, digestOf, type PlanSummary } from './plan.ts';
import { findSample, type Sample } from './sample.ts';
import { condemnSlot } from './slots.ts';
import type { Target, Watch } from './target.ts';
import { type ProjectTests, type Verification, verifyCandidate } from './verify.ts';
import { type Write, write } from './writes.ts';

export interface ApplyOptions extends Watch {
  /** Names the lease. A later attempt under the same name takes it over. */
  operation: string;
  kind?: 'deploy' | 'rollback' | undefined;
  tests?: ProjectTests | undefined;
  /** Called once the pointer has moved, and before the endpoint is asked. */
  onActivated?: ((deployed: Deployed) => void) | undefined;
}

export interface Deployed {
  generation: number;
  activatedAt: string;
  verification: Verification;
}

export function refuseBreaches({ breaches }: PlanSummary): void {
  if (breaches.length === 0) return;
  const isTier = breaches.every(({ limit }) => limit === 'daily-writes' || limit === 'database-size');
  throw new LoreError(
    'LORE_E_LIMIT_EXCEEDED',
    `This build breaks a limit of Cloudflare, so nothing was changed. ${breaches.map(({ message }) => message).join(' ')}`,
    isTier
      ? 'On the Workers Paid plan, say so with `lore target add cloudflare --plan paid`. Otherwise leave sources out.'
      : 'Split what is named, or leave it out with .loreignore.',
  );
}

const recordWorker = (digest: string): Write =>
  write((held) => `UPDATE lore_target SET worker = ? WHERE ${held}`, digest);

function recordBuild({ build, summary }: DeployPlan, verification: Verification): Write {
  const { build: wanted, lost } = summary.capabilities;
  return write(
    (held) => `INSERT OR REPLACE INTO lore_builds SELECT ?, step, ?, ?, ? FROM lore_target WHERE ${held}`,
    build.id,
    new Date().toISOString(),
    JSON.stringify(wanted.filter((capability) => !lost.includes(capability))),
    JSON.stringify(verification),
  );
}

async function verify(
  target: Target,
  plan: DeployPlan,
  lease: Lease,
  sample: Sample | undefined,
  tests?: ProjectTests,
) {
  try {
    return await verifyCandidate(target, plan, sample, tests);
  } catch (error) {
    if (error instanceof SlotMoved) throw targetMoved();
    // A statement also fails if another deploy has taken the slot, which this brings to light.
    if (error instanceof ApiError && error.status === 400) await lease.renew();
    if (!hasCode(error, 'LORE_E_PROJECTION_INVALID') || !(error instanceof LoreError)) throw error;
    if (plan.slot !== plan.state.activeSlot?.id) await lease.write([condemnSlot(plan.slot)]);
    throw new LoreError(error.code, error.message, 'Run `lore deploy --repair`.');
  }
}

/** Until the one statement that activates, nothing that the Worker serves is touched, the Worker's own code aside. */
export async function applyPlan(target: Target, plan: DeployPlan, options: ApplyOptions): Promise<Deployed> {
  const { build, slot, state, summary, script } = plan;
  const { progress, kind = 'deploy' } = options;
  refuseBreaches(summary);
  const sample = await findSample(plan.supply.objects, build, plan.changes);

  async function stage(lease: Lease): Promise<[Activated, Verification]> {
    await uploadPacks(target, lease, plan.newPacks, true, options);
    await lease.write(plan.writes, (done, total) => progress?.('Materialising', done, total));
    progress?.('Verifying', 0, 1);
    const verification = await verify(target, plan, lease, sample, options.tests);
    if (summary.updatesWorker) {
      await lease.write([recordWorker('unknown')]);
      await target.account.uploadWorker(target.resources, script);
    }
    await lease.write([
      recordBuild(plan, verification),
      ...(summary.updatesWorker ? [recordWorker(digestOf(script))] : []),
    ]);
    return [await activate(target, state, { build, slot, kind, provided: lease.condition }), verification];
  }

  const [activated, verification] = await Lease.hold(target.database, state, options.operation, stage);
  const deployed = { generation: activated.generation, activatedAt: activated.activatedAt, verification };
  options.onActivated?.(deployed);
  await confirm(target, activated, sample, options);
  return deployed;
}
