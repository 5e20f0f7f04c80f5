import { defineCommand, YES_FLAG } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { destroy } from '../../targets/cloudflare/deploy/provision.ts';
import { isLocalModeRunning, withTarget } from './open-target.ts';
import { findTarget, forgetTarget, type TargetRecord } from './target-file.ts';

function planOf({ name, local, worker, database, bucket }: TargetRecord, deletes: boolean): string {
  if (local) return `This deletes the local target ${name}, with its builds and receipts.`;
  return deletes
    ? `This deletes the Worker ${worker}, the database ${database} and the bucket ${bucket}, with every build in them.`
    : `This forgets ${name} and its receipts. The Worker goes on serving; --delete would delete it.`;
}

async function deleteResources(context: Context, { name, database, bucket }: TargetRecord): Promise<string[]> {
  const { keptDatabase, keptBucket } = await withTarget(context, name, destroy);
  return [...(keptDatabase ? [`database ${database}`] : []), ...(keptBucket ? [`bucket ${bucket}`] : [])];
}

export default defineCommand({
  arguments: [{ name: 'target', help: 'Its name' }],
  flags: { delete: { help: 'Also delete the Worker, the database and the bucket' }, yes: YES_FLAG },
  examples: ['lore target remove staging', 'lore target remove cloudflare --delete'],
  async run(input, context) {
    const { root } = context.repository();
    const record = findTarget(root, input.argument(0));
    const { name, local } = record;
    if (local && (await isLocalModeRunning(context, name))) {
      throw invalidArgument(`Another command is running ${name}.`, 'Stop `lore target serve`, and try again.');
    }
    context.note(planOf(record, input.has('delete')));
    if (!input.has('yes')) await context.confirm('Go ahead?');
    const kept = input.has('delete') && !local ? await deleteResources(context, record) : [];
    forgetTarget(root, name);
    return {
      json: { target: name, deleted: local || input.has('delete'), kept },
      human: [`Removed ${name}.`, ...kept.map((resource) => `The ${resource} holds other data too, so it stays.`)],
    };
  },
});
