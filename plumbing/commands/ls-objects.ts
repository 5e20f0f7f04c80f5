import { reachable } from '../../objects/reachable.ts';
import { defineCommand } from '../command/command.ts';
import { resolveRevision } from '../revisions.ts';
import { checkpoint, checkpointDue } from '../task.ts';

export default defineCommand({
  description: 'Each line is `<type> <id>`. An object is listed once, and before the objects that it links to.',
  arguments: [{ name: 'revision', optional: true, variadic: true, help: 'Where to start (default: active)' }],
  flags: { since: { value: 'revision', repeatable: true, help: 'Leave out all that this one reaches' } },
  examples: ['lore ls-objects active', 'lore ls-objects active --since active~1'],
  async run(input, context) {
    const { store } = context.repository();
    const seen = new Set<string>();
    async function walk(revisions: string[]) {
      const roots = await Promise.all(revisions.map((revision) => resolveRevision(store, revision)));
      const found: { type: string; id: string }[] = [];
      for await (const { kind, id } of reachable(store.objects, roots, seen)) {
        found.push({ type: kind, id });
        if (checkpointDue()) await checkpoint(context);
      }
      return found;
    }
    await walk(input.list('since'));
    const objects = await walk(input.arguments.length > 0 ? input.arguments : ['active']);
    return { json: { objects }, human: objects.map(({ type, id }) => `${type} ${id}`) };
  },
});
