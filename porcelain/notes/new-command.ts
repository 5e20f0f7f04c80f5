import { defineCommand } from '../../plumbing/command/command.ts';
import { createNote } from '../../plumbing/notes/create.ts';
import { openWorkingTree } from './open-workspace.ts';

function today(): string {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0')).join('-');
}

export default defineCommand({
  description: "Writes a note in its type's folder, from its type's template.",
  arguments: [
    { name: 'type', help: 'Decision, Spec, Effort, or a type from lore.yaml' },
    { name: 'title', variadic: true, help: 'Also gives the file its name' },
  ],
  flags: {
    supersedes: { value: 'name', repeatable: true, help: 'Mark this note superseded, and take over its anchors' },
  },
  examples: ['lore new Spec "Due dates"', 'lore new Decision "Rotating refresh tokens" --supersedes 0001'],
  async run(input, context) {
    const title = input.arguments.slice(1).join(' ');
    const request = { type: input.argument(0), title, supersedes: input.list('supersedes'), date: today() };
    const created = await createNote(await openWorkingTree(context), request, context);
    const { path, superseded, ambiguous } = created;
    return {
      json: created,
      human: [
        `created ${path}`,
        ...superseded.map((old) => `marked ${old.path} superseded`),
        ...(ambiguous.length > 0
          ? ['', 'These names no longer mean one note. Write the full name in each place:']
          : []),
        ...ambiguous.map((use) => `  ${use.path}:${use.line}: ${use.target} meant ${use.meant}`),
      ],
    };
  },
});
