import { shortBuildId } from '../../objects/link.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { counted, formatBytes } from '../../plumbing/command/wording.ts';
import { applyPrune, planPrune } from '../../targets/cloudflare/deploy/prune.ts';
import { untagged } from './choose-build.ts';
import { withTarget } from './open-target.ts';

export function pruneOnTarget(
  context: Context,
  name: string,
  input: Input<'keep' | 'containing' | 'dry-run' | 'yes'>,
): Promise<Outcome> {
  const [keep, containing] = [input.integer('keep'), input.text('containing')];
  if ([input.arguments.length > 0, keep !== undefined, containing !== undefined].filter(Boolean).length > 1) {
    throw invalidArgument('Revisions, --keep and --containing exclude each other.', 'Give one of them.');
  }
  const revisions = input.arguments.map((revision) => untagged(context, revision));
  return withTarget(context, name, async (target, record): Promise<Outcome> => {
    const plan = await planPrune(
      target,
      { keep, containing, revisions, local: context.repository().store.packs },
      context,
    );
    const { dropped, kept, objectsRemoved, packsRemoved, slotsDropped, bytesFreed } = plan.summary;
    const json = { target: record.name, ...plan.summary, applied: false };
    // A purge also merges the indexes, in which words of a removed file may linger.
    if (dropped.length + packsRemoved + slotsDropped === 0 && !plan.isPurge) {
      return { json, human: [`There is nothing to prune on ${record.name}.`] };
    }
    const amount = `${counted(dropped.length, 'build')}, ${counted(slotsDropped, 'slot')} and ${counted(objectsRemoved, 'object')} (${formatBytes(bytesFreed)})`;
    const lines = [
      `This drops ${amount} from ${record.name}:`,
      ...dropped.map((id) => `  - ${shortBuildId(id)}`),
      ...kept.map((id) => `  = ${shortBuildId(id)} stays`),
    ];
    if (input.has('dry-run')) return { json, human: lines };
    context.note(lines.join('\n'));
    if (!input.has('yes')) await context.confirm('Go ahead?');
    await applyPrune(target, plan, context);
    const caveat = plan.isPurge && !record.local ? ["D1's Time Travel keeps earlier states for up to 30 days."] : [];
    return { json: { ...json, applied: true }, human: [`Dropped ${amount} from ${record.name}.`, ...caveat] };
  });
}
