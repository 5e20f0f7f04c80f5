import { shortBuildId } from '../../objects/link.ts';
import { defineCommand, TARGET_FLAG } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { columns, formatCount } from '../../plumbing/command/wording.ts';
import { marked } from '../history/render-diff.ts';
import { describeCounts, describeLosses } from './build-summary.ts';
import { projectStatus, type Status } from './status.ts';

const MAX_PATHS = 20;

function changeLines(style: Style, status: Status): string[] {
  const lines = [
    ...(status.settingsChanged ? [marked(style, 'changed', 'lore.yaml')] : []),
    ...(['added', 'changed', 'removed'] as const).flatMap((how) => status[how].map((path) => marked(style, how, path))),
  ];
  const more = lines.length > MAX_PATHS ? [`and ${formatCount(lines.length - MAX_PATHS)} more`] : [];
  return [...lines.slice(0, MAX_PATHS), ...more].map((line) => `  ${line}`);
}

function renderStatus(style: Style, status: Status): string[] {
  const { buildId, counts, sourceState } = status;
  if (!buildId || !counts) return [`Project ${status.name} has no active build. Run \`lore build\`.`];
  const labels = [...status.tags, ...(status.pinned ? ['pinned until the next `lore build`'] : [])];
  const sources = {
    clean: style.green('clean'),
    dirty: `${style.yellow('dirty')}; \`lore plan\` previews a build`,
    unknown: `unknown: ${status.reason}`,
  };
  const losses = describeLosses(counts);
  return [
    ...columns([
      ['Project', status.name ?? ''],
      ['Build', style.bold(shortBuildId(buildId)) + (labels.length > 0 ? ` (${labels.join(', ')})` : '')],
      ['Holds', describeCounts(counts)],
      ...(losses ? [['Warnings', losses]] : []),
      ['Sources', sources[sourceState]],
    ]),
    ...changeLines(style, status),
  ];
}

export default defineCommand({
  flags: { 'exit-code': { help: 'Exit with 1 unless the sources are clean' }, target: TARGET_FLAG },
  brief: true,
  examples: ['lore status', 'lore status --exit-code || lore build'],
  async run(input, context) {
    if (input.has('target')) {
      const { statusOnTarget } = await import('../deploy/status-on-target.ts');
      return statusOnTarget(context, input.text('target'), { exitCode: input.has('exit-code') });
    }
    const status = await projectStatus(context.repository(), context);
    const exitCode = Number(input.has('exit-code') && status.sourceState !== 'clean');
    return { json: status, human: renderStatus(context.style, status), exitCode };
  },
});
