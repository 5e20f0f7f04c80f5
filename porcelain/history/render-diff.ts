import type { Style } from '../../plumbing/command/context.ts';
import { counted, formatCount } from '../../plumbing/command/wording.ts';
import type { BuildDiff, FileDiff, RuleChange, SectionChange, SettingChange } from '../../runtime/contracts/diff.ts';
import { tableLines } from '../tables/render-table-diff.ts';

const MAX_SECTIONS = 12;

type Change = FileDiff['change'];

export function marked(style: Style, change: Change, text: string): string {
  if (change === 'added') return style.green(`+ ${text}`);
  if (change === 'removed') return style.red(`- ${text}`);
  return change === 'renamed' ? style.cyan(`> ${text}`) : style.yellow(`~ ${text}`);
}

/** A titled block, or nothing if it has no lines. */
export const block = (style: Style, title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', style.bold(title), ...lines.map((line) => `  ${line}`)] : [];

function sectionName(path: string, { headingPath, place }: SectionChange): string {
  if (/\.[ct]sv$/i.test(path)) return '(description of its table)';
  const heading = headingPath.join(' > ');
  return heading && place ? `${heading} (${place})` : heading || place || '(text under no heading)';
}

function patchLine(style: Style, line: string): string {
  if (line.startsWith('@@')) return style.cyan(line);
  return line.startsWith('+') ? style.green(line) : line.startsWith('-') ? style.red(line) : line;
}

function fileLines(style: Style, { change, path, previousPath, skipped, sections, patch }: FileDiff): string[] {
  const name = `${previousPath ? `${previousPath} -> ` : ''}${path}${skipped ? ` (skipped: ${skipped})` : ''}`;
  const details = sections
    .slice(0, MAX_SECTIONS)
    .map((section) => marked(style, section.change, sectionName(path, section)));
  if (sections.length > MAX_SECTIONS) details.push(`and ${counted(sections.length - MAX_SECTIONS, 'more section')}`);
  const hunks = patch ? patch.slice(0, -1).split('\n') : [];
  const inner = [...details, ...hunks.map((line) => patchLine(style, line))];
  return [marked(style, change, name), ...inner.map((line) => `    ${line}`)];
}

function ruleLines(style: Style, { path, field, before, after }: RuleChange): string[] {
  if (!Array.isArray(before) || !Array.isArray(after)) {
    return [marked(style, 'changed', `${path} ${field} ${before} -> ${after}`)];
  }
  const only = (change: Change, these: string[], those: string[]) =>
    these.filter((one) => !those.includes(one)).map((one) => marked(style, change, `${path} supersedes ${one}`));
  return [...only('added', after, before), ...only('removed', before, after)];
}

/** The changed files and rules alone, under no title. */
export const renderFiles = (style: Style, { files, rules }: Pick<BuildDiff, 'files' | 'rules'>): string[] => [
  ...files.flatMap((file) => fileLines(style, file)),
  ...rules.flatMap((rule) => ruleLines(style, rule)),
];

function settingLine(style: Style, { name, before, after }: SettingChange): string {
  const shown = (value: unknown) => (value === null ? 'none' : JSON.stringify(value));
  return marked(style, 'changed', name === 'rules' ? name : `${name} ${shown(before)} -> ${shown(after)}`);
}

/** The blocks of a diff, each after an empty line. With `maxFiles`, the other files are only counted. */
export function renderDiff(style: Style, diff: BuildDiff, maxFiles = Number.POSITIVE_INFINITY): string[] {
  const { files, chunks, capabilities } = diff;
  const fileBlock = [
    ...files.slice(0, maxFiles).flatMap((file) => fileLines(style, file)),
    ...(files.length > maxFiles ? [`and ${formatCount(files.length - maxFiles)} more, which --json lists`] : []),
    ...(diff.unchangedFiles > 0 ? [style.dim(`= ${formatCount(diff.unchangedFiles)} unchanged`)] : []),
  ];
  const chunkBlock = (['added', 'changed', 'removed'] as const)
    .filter((change) => chunks[change] > 0)
    .map((change) => marked(style, change, counted(chunks[change], 'chunk')));
  return [
    ...block(style, 'Artifacts', fileBlock),
    ...block(
      style,
      'Tables',
      files.slice(0, maxFiles).flatMap((file) => tableLines((change, text) => marked(style, change, text), file)),
    ),
    ...block(
      style,
      'Rules',
      diff.rules.flatMap((rule) => ruleLines(style, rule)),
    ),
    ...block(
      style,
      'Settings',
      diff.settings.map((setting) => settingLine(style, setting)),
    ),
    ...block(style, 'Context', chunkBlock),
    ...block(style, 'Capabilities', [
      ...capabilities.added.map((name) => marked(style, 'added', name)),
      ...capabilities.removed.map((name) => marked(style, 'removed', name)),
      ...capabilities.kept.map((name) => style.dim(`= ${name}`)),
    ]),
  ];
}
