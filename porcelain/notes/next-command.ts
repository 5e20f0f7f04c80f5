import { defineCommand } from '../../plumbing/command/command.ts';
import { nextSteps } from '../../plumbing/notes/next.ts';
import { NOTES_BUILD_FLAG, openWorkspace, originOf } from './open-workspace.ts';

export default defineCommand({
  description: 'Lists efforts to plan again, the next task of each open effort, and specs that no effort builds yet.',
  flags: { build: NOTES_BUILD_FLAG },
  examples: ['lore next'],
  async run(input, context) {
    const workspace = await openWorkspace(context, input.text('build'));
    const steps = nextSteps(workspace);
    const lines = steps.flatMap(({ action, name, path, line, message }) => [
      `${context.style.bold(action)} ${name}  ${path}:${line}`,
      `  ${message}`,
    ]);
    return { json: { ...originOf(workspace), steps }, human: lines.length > 0 ? lines : ['Nothing is waiting.'] };
  },
});
