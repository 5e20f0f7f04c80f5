import { shortBuildId } from '../../objects/link.ts';
import { defineCommand, TARGET_FLAG } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { block, renderDiff } from '../history/render-diff.ts';
import { type Plan, planProject } from './plan.ts';

const MAX_FILES = 200;

function renderPlan(style: Style, plan: Plan): string[] {
  if (!plan.changed) return [`No changes: the sources give ${shortBuildId(plan.to)}, which is active.`];
  return [
    `Plan for ${plan.from ? shortBuildId(plan.from) : '(no build)'} -> ${shortBuildId(plan.to)}`,
    ...renderDiff(style, plan, MAX_FILES),
    ...block(style, 'Expected work', [
      `parse ${counted(plan.work.parse, 'file')}, reuse ${counted(plan.work.reuse, 'file')}`,
      ...(plan.lockfile ? [`write lore.lock, since ${plan.lockfile}`] : []),
      ...(plan.pinned ? ['end the pin on the active build'] : []),
    ]),
  ];
}

export default defineCommand({
  description: 'Compares the sources with the active build. It changes nothing.',
  flags: {
    patch: { short: 'p', help: 'Show the changed text' },
    'exit-code': { help: 'Exit with 1 if a build would change anything' },
    'skip-broken': { help: 'Plan without the files that cannot be parsed' },
    'allow-large-project': { help: 'Do not warn about the size of the project' },
    target: TARGET_FLAG,
  },
  examples: ['lore plan', 'lore plan --patch', 'lore plan --json --exit-code'],
  async run(input, context) {
    if (input.has('target')) {
      const { planCommandOnTarget } = await import('../deploy/plan-on-target.ts');
      return planCommandOnTarget(input, context);
    }
    const plan = await planProject(context.repository(), {
      signal: context.signal,
      progress: context.progress,
      patch: input.has('patch'),
      skipBroken: input.has('skip-broken'),
      allowLarge: input.has('allow-large-project'),
    });
    for (const warning of plan.warnings) context.note(`Warning: ${warning}`);
    return {
      json: plan,
      human: renderPlan(context.style, plan),
      exitCode: Number(plan.changed && input.has('exit-code')),
    };
  },
});
