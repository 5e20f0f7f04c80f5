import { resolve } from 'node:path';
import { defineCommand } from '../../plumbing/command/command.ts';
import { columns, counted } from '../../plumbing/command/wording.ts';
import { discover } from '../../plumbing/compiler/discovery/discover.ts';
import { loadProject } from '../../plumbing/compiler/project.ts';
import { secretsWarning } from '../lifecycle/build-summary.ts';
import { initProject } from './init.ts';

export default defineCommand({
  description: 'Writes lore.yaml and .loreignore, and keeps .lore out of git. It never prompts, and is safe to repeat.',
  arguments: [{ name: 'path', optional: true, help: 'The folder (default: this one)' }],
  flags: {
    name: { value: 'name', help: "The project's name (default: the folder's)" },
    force: { help: 'Replace an existing lore.yaml, and keep it as lore.yaml.lore-backup' },
  },
  examples: ['lore init', 'lore init ./research --name pricing'],
  async run(input, context) {
    const root = resolve(context.cwd, input.arguments[0] ?? '.');
    const steps = initProject(root, { name: input.text('name'), force: input.has('force') });
    const project = await loadProject(root);
    const { files, secrets } = await discover(project, context);
    for (const warning of secretsWarning(secrets)) context.note(`Warning: ${warning}`);
    const next = root === context.cwd ? 'Run `lore build`.' : `Run \`lore build\` in ${input.arguments[0]}.`;
    return {
      json: { root, name: project.name, steps, files: files.length, secrets },
      human: [
        ...columns(steps.map(({ action, path }) => [action, path])),
        `Project ${context.style.bold(project.name)} has ${counted(files.length, 'file')}. ${next}`,
      ],
    };
  },
});
