import { defineCommand } from '../../plumbing/command/command.ts';
import { regenerateAndBuild } from './publish.ts';

export default defineCommand({
  description:
    "Remakes each article's Related and References sections and concepts.json, and builds. It calls no model.",
  flags: { repair: { help: 'Also remake a lost or damaged compiled.json from what the articles cite' } },
  examples: ['lore wiki index', 'lore wiki index --repair'],
  run: (input, context) => regenerateAndBuild(context, { repair: input.has('repair') }),
});
