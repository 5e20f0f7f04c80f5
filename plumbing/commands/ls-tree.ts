import { listFolder, walkFiles } from '../../objects/tree-walk.ts';
import { defineCommand } from '../command/command.ts';
import { resolveTree } from '../revisions.ts';
import { describeFile, NUL_FLAG, pathRecords } from './records.ts';

export default defineCommand({
  description: 'Each line is `<type> <id>`, a tab and the path. A skipped file has an ID of zeros.',
  arguments: [{ name: 'revision', optional: true, help: 'A build or a folder (default: active)' }],
  flags: { recursive: { short: 'r', help: 'List every file below, and no folders' }, null: NUL_FLAG },
  examples: ['lore ls-tree -r active', 'lore ls-tree active~1:docs'],
  async run(input, context) {
    const { store, objects } = context.repository();
    const tree = await resolveTree(store, input.arguments[0] ?? 'active');
    const listed = input.has('recursive')
      ? await Array.fromAsync(walkFiles(objects, tree))
      : (await listFolder(objects, tree)).map((entry) => ({ path: entry.name, entry }));
    const entries = listed.map(({ path, entry }) => ({
      ...('tree' in entry ? { type: 'tree', id: entry.tree.id } : describeFile(entry)),
      path,
    }));
    const human = pathRecords(
      entries.map(({ type, id, path }) => [`${type} ${id}`, path]),
      input.has('null'),
    );
    return { json: { entries }, human };
  },
});
