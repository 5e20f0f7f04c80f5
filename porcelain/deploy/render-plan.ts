import { shortBuildId } from '../../objects/link.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { columns, counted, formatBytes } from '../../plumbing/command/wording.ts';
import type { PlanSummary } from '../../targets/cloudflare/deploy/plan.ts';
import { block } from '../history/render-diff.ts';
import type { TargetRecord } from './target-file.ts';

export const describeTarget = ({
  name,
  local,
  accountId,
  plan,
}: Pick<TargetRecord, 'name' | 'local' | 'accountId' | 'plan'>) =>
  `${name} (${local ? "wrangler's local mode" : `account ${accountId}`}, ${plan} plan)`;

export const describeServed = (pastBuilds: boolean): string =>
  pastBuilds ? 'the active build and those before it' : 'the active build only';

function projectionLines({ projection }: PlanSummary): string[] {
  const { slot, added, changed, removed, reused, passages, tableRows } = projection;
  if (slot === 'held') return ['= a slot holds this build already'];
  const lines: [string, number, string][] = [
    ['+', added, counted(added, 'file')],
    ['~', changed, counted(changed, 'file')],
    ['-', removed, counted(removed, 'file')],
    ['=', reused, `${counted(reused, 'file')} reused`],
    ['+', passages, counted(passages, 'passage')],
    ['+', tableRows, counted(tableRows, 'table row')],
  ];
  return [
    slot === 'new' ? 'into a new slot, one of at most three' : 'as a patch to the idle slot',
    ...lines.filter(([, count]) => count > 0).map(([mark, , text]) => `${mark} ${text}`),
  ];
}

export function renderDeployPlan(style: Style, record: TargetRecord, plan: PlanSummary): string[] {
  const { upload, capabilities, previousBuildId } = plan;
  const cost = [
    ['upload', `${formatBytes(upload.bytes)}, with ${counted(upload.objects, 'new object')}`],
    ['API', `about ${counted(plan.apiCalls, 'call')}`],
    ['D1', `about ${counted(plan.rowsWritten, 'row')} written, and ${formatBytes(plan.databaseBytes)} in all`],
  ];
  const activation = [
    ['current', previousBuildId ? shortBuildId(previousBuildId) : 'none'],
    ['next', shortBuildId(plan.buildId)],
  ];
  return [
    ...columns([
      ['Target', describeTarget(record)],
      ['Build', style.bold(shortBuildId(plan.buildId))],
    ]),
    ...block(style, 'Resources', [
      plan.updatesWorker ? `~ Worker ${record.worker}, to this version of Lorepack` : `= Worker ${record.worker}`,
      `= D1 ${record.database}`,
      `= R2 ${record.bucket}`,
    ]),
    ...block(style, 'Capabilities', [
      ...capabilities.build.map((name) =>
        capabilities.lost.includes(name) ? style.red(`- ${name}, which this target lacks`) : `= ${name}`,
      ),
    ]),
    ...block(style, 'Projection', projectionLines(plan)),
    ...block(style, 'Cost', columns(cost)),
    ...block(
      style,
      'Limits broken',
      plan.breaches.map(({ message }) => style.red(message)),
    ),
    ...block(style, 'Activation', columns(activation)),
  ];
}
