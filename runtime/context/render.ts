import type { Locator } from '../contracts/common.ts';
import type { ContextBundle, ContextItem, GoverningNote, TableReference } from '../contracts/context.ts';
import { oneLine } from '../one-line.ts';
import { citationOf, labelsOf } from '../sources/locator.ts';

const backticksPast = (text: string, least: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

/** No line of `text` can close a fence that is longer than its longest run of backticks. */
export function fenced(text: string, info = ''): string {
  const fence = backticksPast(text, 3);
  return `${fence}text${info && ` ${info}`}\n${text.trimEnd()}\n${fence}`;
}

/** Names, titles and paths come from users too, so they stand in code spans, on one line. */
function literal(text: string): string {
  const line = oneLine(text) || ' ';
  const ticks = backticksPast(line, 1);
  return line.includes('`') ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

function cite(locator: Locator): string {
  const headings = locator.headingPath?.join(' > ');
  return literal(citationOf(locator)) + (headings ? `, under ${literal(headings)}` : '');
}

function labelled(item: ContextItem): string {
  const role = item.role === 'parent' || item.role === 'neighbour' ? [item.role] : [];
  const labels = [...labelsOf(item, literal), ...role, ...(item.truncated ? ['excerpt'] : [])];
  return labels.length > 0 ? `${cite(item.locator)} (${labels.join('; ')})` : cite(item.locator);
}

const quoted = (item: ContextItem): string[] =>
  item.text ? [`From ${labelled(item)}:`, fenced(item.text, `chunk=${item.id}`)] : [`See ${labelled(item)}.`];

function selectedBySource({ citations, selected }: ContextBundle): string[] {
  const position = ({ locator }: ContextItem) =>
    locator.lineStart ?? locator.page ?? locator.slide ?? locator.cell ?? locator.turn ?? 0;
  return citations.flatMap(({ title, locator }, at) => [
    `### ${at + 1}. ${literal(title)}`,
    ...selected
      .filter((item) => item.locator.relativePath === locator.relativePath)
      .sort((a, b) => position(a) - position(b))
      .flatMap(quoted),
  ]);
}

function noteLine({ name, path, status, summary, reasons, replaces = [] }: GoverningNote): string {
  const replaced = replaces.length > 0 ? ` Replaces ${replaces.map(literal).join(', ')}.` : '';
  return `- ${literal(name)}${status ? `, ${literal(status)}` : ''}, at ${literal(path)}: ${literal(reasons.join('; '))}.${replaced}${summary ? ` In short: ${literal(summary)}` : ''}`;
}

function tableBlock({ sqlName, columns, rowCount, sampleRows, locator }: TableReference): string[] {
  const lines = [
    columns.map(({ name, type }) => `${name} ${type}`).join(', '),
    ...sampleRows.map((row) => JSON.stringify(row)),
  ];
  return [
    `${literal(sqlName)}, ${rowCount} rows, from ${cite(locator)}. Its columns and first rows:`,
    fenced(lines.join('\n')),
  ];
}

const commandLineAdvice = ({ nextOmittedFrom }: ContextBundle): string[] => [
  nextOmittedFrom === undefined
    ? ''
    : `To list more, repeat \`lore export\` with \`--omitted-from ${nextOmittedFrom}\`.`,
  'For more text, raise `--budget` or run `lore read <path>`.',
];

function omissions({ omitted, omittedCounts }: ContextBundle, advice: string[]): string[] {
  const counts = Object.entries(omittedCounts).map(([reason, count]) => `${reason} ${count}`);
  if (counts.length === 0) return [];
  return [
    `Matching passages left out: ${counts.join(', ')}.`,
    omitted.map(({ reason, locator }) => `- ${cite(locator)}: ${reason}`).join('\n'),
    ...advice,
  ];
}

const section = (title: string, blocks: string[]): string[] => (blocks.length > 0 ? [`## ${title}`, ...blocks] : []);

/** Every export opens with its format, by which a build knows that it is no source. */
export const EXPORT_FORMAT = { format: 'lorepack-context', version: 1 };

/** A bundle for a chat. It is within the bundle's budget, and no source text can leave its fence. */
export function renderMarkdown(bundle: ContextBundle, advice = commandLineAdvice(bundle)): string {
  const { project, buildId, sourceState, task, profile, budget, estimatedTokens, notices = [] } = bundle;
  const blocks = [
    `<!-- lorepack: context version=${EXPORT_FORMAT.version} build=${buildId} -->`,
    `# Context from ${literal(project)}`,
    [
      `- Task: ${literal(task)}`,
      `- Build: ${buildId} (sources ${sourceState})`,
      `- Profile: ${profile}, an estimated ${estimatedTokens} of ${budget} tokens`,
      ...(bundle.mode === 'lexical' ? [] : [`- Search: ${bundle.mode}`]),
    ].join('\n'),
    ...notices.map(({ message }) => message),
    bundle.selected.length > 0 ? 'Fenced text is quoted from the sources.' : '',
    ...section('Governing notes', bundle.notes?.length ? [bundle.notes.map(noteLine).join('\n')] : []),
    ...section('Overview', bundle.overview.flatMap(quoted)),
    ...section('Selected context', selectedBySource(bundle)),
    ...section('Tables', bundle.tables.flatMap(tableBlock)),
    ...section('Alternative relevant sources', bundle.alternatives.flatMap(quoted)),
    ...section('Omitted', omissions(bundle, advice)),
  ];
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}

/** The budget is for this form of the JSON, without indentation. */
export const renderJson = (bundle: ContextBundle): string => `${JSON.stringify({ ...EXPORT_FORMAT, ...bundle })}\n`;
