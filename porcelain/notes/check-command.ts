import { EXIT } from '../../objects/errors.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { checkNotes } from '../../plumbing/notes/check.ts';
import { NOTES_BUILD_FLAG, openWorkspace, originOf, readingOptions } from './open-workspace.ts';

export default defineCommand({
  description:
    'Finds broken and ambiguous links, dead anchors, faulty fields, citations of superseded notes, and efforts whose ' +
    `specs changed. Exits with ${EXIT.integrity} if it finds any.`,
  flags: { build: NOTES_BUILD_FLAG },
  brief: true,
  examples: ['lore check'],
  async run(input, context) {
    const workspace = await openWorkspace(context, input.text('build'), { willSearch: true });
    const report = await checkNotes(workspace, readingOptions(context, workspace));
    const { notes, citations, problems } = report;
    const found = problems.length === 0 ? 'No problems' : counted(problems.length, 'problem');
    return {
      json: { ...originOf(workspace), ok: problems.length === 0, ...report },
      human: [
        ...problems.map(
          ({ path, line, message, fix }) => `${context.style.bold(`${path}:${line}`)}: ${message} ${fix}`,
        ),
        `${found} in ${counted(notes, 'note')} and ${counted(citations, 'citation')}.`,
      ],
      exitCode: problems.length === 0 ? 0 : EXIT.integrity,
    };
  },
});
