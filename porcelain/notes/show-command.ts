import { defineCommand } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { columns, counted } from '../../plumbing/command/wording.ts';
import { describeNote, type NoteDetails } from '../../plumbing/notes/show.ts';
import { kindOf, NOTES_BUILD_FLAG, openWorkspace, originOf, readingOptions } from './open-workspace.ts';

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', `${title}:`, ...[...new Set(lines)].map((line) => `  ${line}`)] : [];

const inField = (field: string | null): string => (field ? `${field}: ` : '');

function render(note: NoteDetails, style: Style): string[] {
  const { title, path, summary, checklist, history, links, backlinks, anchors, citedBy } = note;
  return [
    `${style.bold(title)}  ${kindOf(note)}`,
    path,
    ...(summary ? [summary] : []),
    ...(checklist.total > 0 ? [`Checklist: ${checklist.done} of ${checklist.total} done`] : []),
    ...section(
      'History (newest first)',
      history.map((each) => `${each.path === path ? '▸' : ' '} ${each.name}${each.status ? `  (${each.status})` : ''}`),
    ),
    ...section(
      'Links to',
      links.map((link) => `${inField(link.field)}${link.target} → ${link.path ?? style.red('unresolved')}`),
    ),
    ...section(
      'Linked from',
      backlinks.map((link) => `${link.name}${link.field ? ` (${link.field})` : ''}  ${link.path}:${link.line}`),
    ),
    ...section(
      'Anchors',
      anchors.map(({ anchor, files }) => `${anchor} → ${counted(files.length, 'file')}`),
    ),
    ...section(
      'Cited by code',
      citedBy.map((citation) => `${citation.path}:${citation.line}`),
    ),
  ];
}

export default defineCommand({
  description: 'Shows its summary, checklist, history, links, anchors and the code that cites it.',
  arguments: [
    { name: 'name', optional: true, help: 'A name, number, alias or path. Without one, every note is listed' },
  ],
  flags: { build: NOTES_BUILD_FLAG },
  examples: ['lore show decision/0002', 'lore show auth', 'lore show'],
  async run(input, context) {
    const [name] = input.arguments;
    const workspace = await openWorkspace(context, input.text('build'), { willSearch: name !== undefined });
    const { notes, names, schema } = workspace.notebook;
    if (name !== undefined) {
      const details = await describeNote(workspace, names.require(name), readingOptions(context, workspace));
      return { json: { ...originOf(workspace), ...details }, human: render(details, context.style) };
    }
    const cards = notes.map((note) => workspace.cardOf(note));
    const none = [`There are no notes in ${schema.folder || '.'}/. Write one with \`lore new Decision <title>\`.`];
    return {
      json: { ...originOf(workspace), notes: cards },
      human: cards.length > 0 ? columns(cards.map((card) => [card.name, card.status ?? '', card.title])) : none,
    };
  },
});
