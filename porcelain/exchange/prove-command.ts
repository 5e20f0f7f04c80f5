import { resolve } from 'node:path';
import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { formatBytes } from '../../plumbing/command/wording.ts';
import { prove } from '../../plumbing/exchange/citations/prove.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { writeOutputFile } from '../reading/output-file.ts';

export default defineCommand({
  description: 'Whoever knows the build ID can check the proof with `lore verify`, without the build.',
  arguments: [
    { name: 'build:path', help: 'The file. A path alone means the active build.' },
    { name: 'chunk', help: 'The `id` of a search hit, or a unique prefix of it' },
  ],
  flags: {
    output: { value: 'file', short: 'o', help: 'Write the proof here, not to standard output' },
    build: BUILD_FLAG,
  },
  examples: ['lore prove active:docs/refunds.md 3fa9c2d1 --output proof.json'],
  async run(input, context) {
    const { store, objects } = context.repository();
    const typed = input.argument(0);
    const colon = input.has('build') ? -1 : typed.indexOf(':');
    const build = await resolveBuild(store, colon > 0 ? typed.slice(0, colon) : input.text('build'));
    const proof = await prove(objects, build, typed.slice(colon + 1), input.argument(1));
    const text = `${JSON.stringify(proof, null, 2)}\n`;
    const output = input.text('output');
    if (output === undefined) return { json: proof, human: text };

    const path = resolve(context.cwd, output);
    writeOutputFile(context, output, text);
    const bytes = Buffer.byteLength(text);
    return {
      json: { buildId: proof.buildId, chunk: proof.chunk, path, bytes },
      human: [`Wrote the proof to ${output} (${formatBytes(bytes)}).`],
    };
  },
});
