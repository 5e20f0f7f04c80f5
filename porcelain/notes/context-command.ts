import fs from 'node:fs';
import { join } from 'node:path';
import { defineCommand } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { counted, someOf } from '../../plumbing/command/wording.ts';
import {
  blindSpots,
  type ContextNote,
  leadingWithin,
  notesFor,
  readGoverned,
  workspaceAround,
} from '../../plumbing/notes/context.ts';
import { findNotesRoot, WorkingTree } from '../../plumbing/notes/working-tree.ts';
import { estimateTokens } from '../../runtime/context/tokens.ts';
import { kindOf, NOTES_BUILD_FLAG, openWorkspace, originOf } from './open-workspace.ts';
import { typedPath } from './typed-path.ts';

const DEFAULT_BUDGET = 4000;
const REASONS_SHOWN = 3;

async function gather(context: Context, root: string, paths: string[], revision: string | undefined) {
  if (revision !== undefined) {
    const workspace = await openWorkspace(context, revision);
    return { workspace, files: await readGoverned(workspace.code, paths) };
  }
  const tree = await WorkingTree.open(root, context);
  const files = await readGoverned(tree.code, paths);
  return { workspace: await workspaceAround(tree, files), files };
}

function noteLines(note: ContextNote, bold = (text: string) => text): string[] {
  const { name, title, path, summary, reasons, replaces, body } = note;
  const reasonsShown = reasons.slice(0, REASONS_SHOWN).map(({ message }) => message);
  const more = reasons.length > REASONS_SHOWN ? `; and ${reasons.length - REASONS_SHOWN} more` : '';
  return [
    `${bold(name)}  ${title}  ${kindOf(note)}`,
    ...(path === name ? [] : [`  ${path}`]),
    `  Why: ${reasonsShown.join('; ')}${more}`,
    ...(summary && body === undefined ? [`  ${summary}`] : []),
    ...replaces.map((old) => `  Replaces ${old.name}: ${old.title}`),
    ...(body ? ['', ...body.split('\n').map((line) => `  ${line}`.trimEnd())] : []),
    '',
  ];
}

export default defineCommand({
  description:
    'Citations in the file come first, then symbol anchors, path anchors, the CONTEXT.md files above it, and the notes ' +
    'that those link to. It reads the working tree, and needs no build.',
  arguments: [{ name: 'file', variadic: true, help: 'A file or a folder. It need not exist yet' }],
  flags: {
    budget: { value: 'tokens', help: `Stop before the output passes this (default ${DEFAULT_BUDGET})` },
    full: { help: "Print each note's whole text instead of its summary" },
    build: NOTES_BUILD_FLAG,
  },
  brief: true,
  examples: ['lore context src/auth/session.ts', 'lore context --full $(git diff --name-only)'],
  async run(input, context) {
    const budget = input.integer('budget', { min: 1 }) ?? DEFAULT_BUDGET;
    const root = input.has('build') ? context.repository().root : findNotesRoot(context.cwd);
    const paths = [...new Set(input.arguments.map((typed) => typedPath(typed, context.cwd, root)))];
    const { workspace, files } = await gather(context, root, paths, input.text('build'));
    const absent = files.filter(({ path, text }) => text === undefined && !fs.existsSync(join(root, path)));
    if (absent.length > 0)
      context.note(`Not found, so matched by path only: ${someOf(absent.map(({ path }) => path))}.`);
    for (const spot of blindSpots(workspace, files)) context.note(`Warning: ${spot} \`lore check\` says why.`);

    const { total, notes: all } = notesFor(workspace, files, { withBodies: input.has('full') });
    const envelope = { ...originOf(workspace), files: paths, budget, notes: [], omitted: total };
    const leftOut = (count: number) => `${counted(count, 'more note')} left out. Raise --budget to see the rest.`;
    // The budget holds for what is printed, in either form.
    const notes = context.json
      ? leadingWithin(all, budget - estimateTokens(JSON.stringify(envelope, null, 2)), (note) =>
          JSON.stringify([[note]], null, 2),
        )
      : leadingWithin(all, budget - estimateTokens(`${leftOut(total)}\n`), (note) => `${noteLines(note).join('\n')}\n`);
    const omitted = total - notes.length;

    const lines = notes.flatMap((note) => noteLines(note, context.style.bold));
    const none = [`No note governs ${someOf(paths.map((path) => path || '.'))}.`];
    return {
      json: { ...envelope, notes, omitted },
      human: total === 0 ? none : omitted > 0 ? [...lines, leftOut(omitted)] : lines.slice(0, -1),
    };
  },
});
