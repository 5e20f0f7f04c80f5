import { diffTrees } from '../../objects/tree-diff.ts';
import { defineCommand } from '../command/command.ts';
import { resolveTree } from '../revisions.ts';
import { describeFile, NO_ID, NUL_FLAG, pathRecords } from './records.ts';

export default defineCommand({
  description: 'Each line is A, D or M, the old and the new ID, a tab and the path. Equal IDs mean that rules changed.',
  arguments: [
    { name: 'from', suggestions: 'revisions', help: 'A build or a folder' },
    { name: 'to', suggestions: 'revisions', help: 'A build or a folder' },
  ],
  flags: { null: NUL_FLAG },
  examples: ['lore diff-tree active~1 active', 'lore diff-tree active "$(lore write-tree)"'],
  async run(input, context) {
    const { store, objects } = context.repository();
    const [from, to] = [await resolveTree(store, input.argument(0)), await resolveTree(store, input.argument(1))];
    const changes = await Array.fromAsync(diffTrees(objects, from, to), ({ path, before, after }) => ({
      status: before && after ? 'M' : after ? 'A' : 'D',
      path,
      before: before ? describeFile(before) : null,
      after: after ? describeFile(after) : null,
    }));
    const human = pathRecords(
      changes.map(({ status, path, before, after }) => [
        `${status} ${before?.id ?? NO_ID} ${after?.id ?? NO_ID}`,
        path,
      ]),
      input.has('null'),
    );
    return { json: { changes }, human };
  },
});
