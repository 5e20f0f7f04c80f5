import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { defineCommand } from '../command/command.ts';
import { invalidArgument } from '../command/input.ts';
import { hashObject, hashSource, storeObjects } from '../hash-object.ts';
import { idOutcome } from './records.ts';

export default defineCommand({
  arguments: [{ name: 'file', optional: true, help: 'A source file, to compile into an artifact as a build would' }],
  flags: {
    stdin: { help: 'Read one object instead: its exact bytes, or the JSON of cat-object' },
    write: { short: 'w', help: 'Also store it' },
  },
  examples: ['lore hash-object docs/pricing.md', 'lore cat-object --raw active | lore hash-object --stdin'],
  async run(input, context) {
    const [file] = input.arguments;
    if (input.has('stdin') === (file !== undefined)) {
      throw invalidArgument('lore hash-object needs either a file or --stdin.', 'Run `lore hash-object --help`.');
    }
    const hashed =
      file === undefined
        ? hashObject(await buffer(process.stdin))
        : await hashSource(await context.repository().project(), resolve(context.cwd, file), context);
    if (input.has('write')) await storeObjects(context.repository(), hashed, context);
    return idOutcome(hashed.link);
  },
});
