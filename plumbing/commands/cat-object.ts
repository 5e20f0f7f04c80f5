import { createInterface } from 'node:readline';
import { hasCode } from '../../objects/errors.ts';
import { toJsonValue } from '../../objects/object-json.ts';
import { defineCommand } from '../command/command.ts';
import type { Context } from '../command/context.ts';
import { invalidArgument } from '../command/input.ts';
import { resolveRevision } from '../revisions.ts';
import { publicId } from './records.ts';

async function batchReply(context: Context, revision: string, form: 'raw' | 'type' | 'json'): Promise<Buffer | string> {
  const { store, objects } = context.repository();
  const link = await resolveRevision(store, revision);
  const [id, type] = [publicId(link), link.kind];
  const object = form === 'json' ? toJsonValue(await objects.read(link)) : undefined;
  if (context.json) return `${JSON.stringify({ revision, id, type, object })}\n`;
  const content = object ? Buffer.from(JSON.stringify(object)) : await objects.bytes(link.id, type);
  const header = `${id} ${type} ${content.length}\n`;
  return form === 'type' ? header : Buffer.concat([Buffer.from(header), content, Buffer.from('\n')]);
}

async function answerBatch(context: Context, form: 'raw' | 'type' | 'json'): Promise<void> {
  for await (const revision of createInterface({ input: process.stdin, signal: context.signal })) {
    const reply = await batchReply(context, revision, form).catch((error) => {
      if (!hasCode(error, 'LORE_E_UNKNOWN_REVISION', 'LORE_E_AMBIGUOUS_REVISION')) throw error;
      return context.json ? `${JSON.stringify({ revision, error })}\n` : `${revision} missing\n`;
    });
    await context.write(reply);
  }
  context.signal.throwIfAborted();
}

export default defineCommand({
  description:
    'With --batch, each reply is a line `<id> <type> <bytes>` and then that many bytes, or `<revision> missing`.',
  arguments: [{ name: 'revision', optional: true, help: 'The object' }],
  flags: {
    raw: { help: 'Print the exact bytes' },
    type: { short: 't', help: 'Print only the type' },
    batch: { help: 'Read one revision from each line of standard input' },
  },
  examples: ['lore cat-object active', 'lore cat-object --raw active:docs/pricing.md | sha256sum'],
  async run(input, context) {
    const [revision] = input.arguments;
    const seeHelp = 'Run `lore cat-object --help`.';
    if (input.has('batch') === (revision !== undefined)) {
      throw invalidArgument('lore cat-object needs either a revision or --batch.', seeHelp);
    }
    if (input.has('raw') && (context.json || input.has('type'))) {
      throw invalidArgument('--raw goes with neither --json nor --type.', seeHelp);
    }
    if (revision === undefined) {
      await answerBatch(context, input.has('raw') ? 'raw' : input.has('type') ? 'type' : 'json');
      return undefined;
    }
    const { store, objects } = context.repository();
    const link = await resolveRevision(store, revision);
    if (input.has('raw')) {
      await context.write(await objects.bytes(link.id, link.kind));
      return undefined;
    }
    const object = await objects.read(link);
    if (input.has('type')) return { json: { id: publicId(link), type: object.type }, human: [object.type] };
    const json = toJsonValue(object);
    return { json, human: [JSON.stringify(json, null, 2)] };
  },
});
