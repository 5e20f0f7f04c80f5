import fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LoreError } from '../../objects/errors.ts';
import { decodeForeignObject } from '../../objects/object.ts';
import { sha256 } from '../../objects/store/hash.ts';
import { PackWriter } from '../../objects/store/pack-writer.ts';
import { Packs } from '../../objects/store/packs.ts';
import { REPOSITORY, scratchFolder } from '../support/cli.ts';
import { fuzz } from '../support/fuzz.ts';

const vectors = JSON.parse(fs.readFileSync(join(REPOSITORY, 'spec/vectors/objects.json'), 'utf8'));

const splices = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.uint8Array({ maxLength: 6 })), {
  minLength: 1,
  maxLength: 3,
});

const spliced = (original, edits) =>
  edits.reduce((bytes, [where, cut, insert]) => {
    const at = where % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + cut)]);
  }, original);

function expectCleanRefusal(action) {
  try {
    action();
  } catch (error) {
    expect(error).toBeInstanceOf(LoreError);
  }
}

test('a mangled object is read or refused, and nothing else', async () => {
  await fuzz(
    fc.property(fc.constantFrom(...vectors), splices, ({ hex }, edits) =>
      expectCleanRefusal(() => decodeForeignObject('id', spliced(Buffer.from(hex, 'hex'), edits))),
    ),
    500,
  );
});

test('endless nesting and a huge stated length are refused', () => {
  for (const bytes of [Buffer.alloc(1_000_000, 0x81), Buffer.from('9b001fffffffffffff', 'hex')]) {
    expect(() => decodeForeignObject('id', bytes)).toThrow(LoreError);
  }
});

test('a mangled pack or index is found faulty, and reading and salvaging it end cleanly', async () => {
  const folder = scratchFolder();
  const writer = new PackWriter(folder);
  for (const { id, hex, object } of vectors) writer.add(id, Buffer.from(hex, 'hex'), object.type);
  const name = writer.publish(folder);
  await fuzz(
    fc.property(fc.constantFrom('pack', 'idx'), splices, (ending, edits) => {
      const file = join(folder, `${name}.${ending}`);
      const sound = fs.readFileSync(file);
      const mangled = spliced(sound, edits);
      fs.writeFileSync(file, mangled);
      const packs = new Packs(folder);
      try {
        for (const { id } of vectors) expectCleanRefusal(() => packs.get(id));
        expect(packs.all[0].fault() === undefined).toBe(mangled.equals(sound));
        const salvaged = [...packs.all[0].salvage()].map(([, bytes]) => sha256(bytes));
        if (ending === 'idx') expect(salvaged).toHaveLength(vectors.length);
      } finally {
        packs.close();
        fs.writeFileSync(file, sound);
      }
    }),
    500,
  );
});
