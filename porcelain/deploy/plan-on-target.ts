import { EXIT } from '../../objects/errors.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { clearToSend, type SendOptions } from '../../plumbing/exchange/outgoing.ts';
import { planDeploy } from '../../targets/cloudflare/deploy/plan.ts';
import { readState } from '../../targets/cloudflare/deploy/state.ts';
import { workerScript } from '../../targets/cloudflare/worker-script.ts';
import { type BuildChoice, isPinned, storedBuildToDeploy, withBuildToDeploy } from './choose-build.ts';
import { withTarget } from './open-target.ts';
import { renderDeployPlan } from './render-plan.ts';

interface PlanOptions extends BuildChoice {
  /** Present for the dry run of a deploy. */
  send?: SendOptions;
  repair?: boolean;
  allowedLosses?: string[];
  /** Exit with 1 if the target serves another build. */
  exitCode?: boolean;
}

/** What a deploy would do now. It changes nothing, here or there, and exits as that deploy would if it were refused. */
export function planOnTarget(context: Context, name: string | undefined, options: PlanOptions): Promise<Outcome> {
  return withTarget(context, name, async (target, record) => {
    const stored = await storedBuildToDeploy(context, options);
    const seen = await readState(target.database, { withPacks: true });
    const { summary } = await withBuildToDeploy(context, stored, async (build, supply) => {
      if (options.send) await clearToSend(supply.objects, build, options.send);
      return planDeploy(target, seen, { build, supply, script: workerScript(), repair: options.repair }, context);
    });
    const losses = summary.capabilities.lost.filter((capability) => !options.allowedLosses?.includes(capability));
    const deployable = losses.length === 0 && summary.breaches.length === 0;
    const changed = summary.buildId !== summary.previousBuildId;
    return {
      json: { target: record.name, changed, deployable, pinned: isPinned(context, summary.buildId), ...summary },
      human: [
        ...renderDeployPlan(context.style, record, summary),
        ...losses.map((capability) => `Deploying needs --allow-capability-loss ${capability}.`),
      ],
      exitCode: deployable ? Number(changed && options.exitCode === true) : EXIT.integrity,
    };
  });
}

export function planCommandOnTarget(
  input: Input<'target' | 'exit-code' | 'patch' | 'skip-broken'>,
  context: Context,
): Promise<Outcome> {
  const flag = (['patch', 'skip-broken'] as const).find((name) => input.has(name));
  if (flag)
    throw invalidArgument(`--${flag} is for planning a build, not a deploy.`, 'Leave out one of it and --target.');
  return planOnTarget(context, input.text('target'), { exitCode: input.has('exit-code') });
}
