import fs from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeValue } from '../../../objects/codec.ts';
import { LoreError } from '../../../objects/errors.ts';
import { buildIdOf, Link } from '../../../objects/link.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { unpack, verifyArchive } from '../../../plumbing/exchange/archive/unpack.ts';
import { writeArchive } from '../../../plumbing/exchange/archive/write.ts';
import { checkout } from '../../../plumbing/exchange/checkout.ts';
import { scratchFolder } from '../../support/cli.ts';
import {
  build,
  emptyRepository,
  Forge,
  HANDBOOK,
  saved,
  snapshot,
  withChecksums,
  zipOf,
} from '../../support/exchange.ts';
import { fuzz } from '../../support/fuzz.ts';
import { unzip } from '../../support/independent-reader.ts';

const repeat = (times, first, step) => Array.from({ length: times }).reduce(step, first);
const fileOf = (forge, artifact) => ({ tree: forge.tree([{ name: 'a.md', artifact }]) });
const textOf = (forge, parts) => fileOf(forge, forge.artifact({ root: forge.node(parts) }));
const withMember = (forge, ...more) => zipOf(withChecksums([...forge.members(), ...more]));
const doubled = (forge, levels) =>
  repeat(levels, forge.tree(), (tree) => forge.tree(['a', 'b'].map((name) => ({ name, tree }))));

function tableOf(forge, rows, rowCount) {
  const columns = [{ name: 'a', type: 'integer', nullable: false, position: 1, statistics: { nulls: 0 } }];
  const table = forge.put({
    type: 'table',
    cellRange: 'A1:A2',
    firstRow: 2,
    columns,
    rowCount,
    rows: forge.put({ type: 'rows', rows }),
  });
  return fileOf(forge, forge.artifact({ tables: [table], counts: { nodes: 1, chunks: 1, tableRows: rowCount } }));
}

function repeatedText(forge) {
  let [node, nodes, lines] = [forge.node(), 1, 1];
  for (let level = 0; level < 40; level++) {
    node = forge.node([0, 1].map(() => ({ node, lines })));
    [nodes, lines] = [2 * nodes + 1, 2 * lines];
  }
  const counts = { nodes, chunks: lines };
  return forge.archive({
    ...fileOf(forge, forge.artifact({ root: node, counts: { ...counts, tableRows: 0 } })),
    counts,
  });
}

const ZEROS = Buffer.alloc(32 * 1024 * 1024);
const unsorted = Buffer.concat([
  Buffer.from([0xa3]),
  ...['type', 'chunk', 'text', 'x\n', 'spans', []].map(encodeValue),
]);
const badUtf8 = Buffer.from(
  Buffer.from(encodeValue({ type: 'chunk', text: 'Z\n', spans: [] })).map((byte) => (byte === 90 ? 255 : byte)),
);

const REFUSALS = {
  LORE_E_ARCHIVE_INVALID: [
    ['an empty file', () => Buffer.alloc(0), 'no ZIP file'],
    ['a truncated file', (forge) => forge.archive().subarray(0, -30), 'cut short'],
    ['some other ZIP file', () => zipOf([['word/document.xml', '<w/>']]), 'no manifest.json'],
    ['a name that climbs', (forge) => withMember(forge, ['../../evil', 'x']), 'invalid relative path'],
    ['an absolute name', (forge) => withMember(forge, ['/tmp/evil', 'x']), 'absolute path'],
    ['a name with backslashes', (forge) => withMember(forge, ['..\\evil', 'x']), 'invalid characters'],
    ['an unknown member', (forge) => withMember(forge, ['context.sqlite', 'x']), 'unknown member'],
    ['a repeated member', (forge) => withMember(forge, ['manifest.json', '{}']), 'two members'],
    ['an unlisted member', (forge) => zipOf([...forge.members(), ['objects/000001.bin', '']]), 'no checksum'],
    ['a lost member', (forge) => zipOf(forge.members().toSpliced(1, 1)), 'is missing'],
    ['an altered member', (forge) => zipOf(forge.members().with(1, ['objects/000000.bin', 'x'])), 'match its checksum'],
    [
      'a member larger than it says',
      (forge) => withMember(forge, ['objects/000001.bin', ZEROS, { size: 200_000 }]),
      'damaged',
    ],
    ['a manifest that lies', (forge) => forge.archive({}, { name: 'payroll' }), 'misstates the name'],
  ],
  LORE_E_FORMAT_UNSUPPORTED: [
    [
      'a newer archive',
      () =>
        zipOf([
          ['manifest.json', '{"format":"lorepack-archive","version":2}'],
          ['new', ''],
        ]),
      'version 2',
    ],
    ['a newer build', (forge) => forge.archive({ schema: 2 }), 'version 2'],
  ],
  LORE_E_INCOMPLETE: [
    [
      'a missing chunk',
      (forge) => forge.archive(textOf(forge, [{ chunk: new Link('chunk', sha256('')), lines: 1 }])),
      'chunk',
    ],
    ['a missing build', (forge) => forge.archive({}, { buildId: `lore_${sha256('')}` }), 'build'],
  ],
  LORE_E_OBJECT_INVALID: [
    ['lengths that do not add up', (forge) => withMember(forge, ['objects/000001.bin', 'abcde']), 'do not add up'],
    [
      'unsorted keys',
      (forge) => forge.archive(textOf(forge, [{ chunk: forge.raw('chunk', unsorted), lines: 1 }])),
      'canonical',
    ],
    [
      'invalid UTF-8',
      (forge) => forge.archive(textOf(forge, [{ chunk: forge.raw('chunk', badUtf8), lines: 1 }])),
      'canonical',
    ],
    ['an unknown field', (forge) => forge.archive({ host: 'laptop' }), 'schema'],
    ...['..', 'a/b', ''].map((name) => [
      `an entry named "${name}"`,
      (forge) => forge.archive({ tree: forge.tree([{ name, artifact: forge.artifact() }]) }),
      'schema',
    ]),
    [
      'a decomposed name',
      (forge) => forge.archive({ tree: forge.tree([{ name: 'e\u0301', artifact: forge.artifact() }]) }),
      'NFC',
    ],
    ['a chunk linked as a file', (forge) => forge.archive(fileOf(forge, forge.chunk())), 'is linked as'],
    [
      'a node linked as a chunk',
      (forge) => forge.archive(textOf(forge, [{ chunk: forge.node(), lines: 1 }])),
      'is linked as',
    ],
    ['false line numbers', (forge) => forge.archive(textOf(forge, [{ chunk: forge.chunk(), lines: 7 }])), 'miscounts'],
    ['false counts', (forge) => forge.archive({ counts: { chunks: 2 } }), 'counts do not match'],
    ['a false row count', (forge) => forge.archive(tableOf(forge, [[1]], 2)), 'miscounts its rows'],
    ['rows wider than their table', (forge) => forge.archive(tableOf(forge, [[1, 2]], 1)), 'its columns'],
    [
      'a huge chunk',
      (forge) => forge.archive(textOf(forge, [{ chunk: forge.chunk('x'.repeat(70_000)), lines: 0 }])),
      'at most',
    ],
    [
      'an empty folder',
      (forge) => forge.archive({ tree: forge.tree([{ name: 'a', tree: forge.tree([]) }]) }),
      'no file',
    ],
    [
      'a shard that hides a file from lookups',
      (forge) => forge.archive({ tree: forge.put({ type: 'tree', shards: [{ name: 'z', tree: forge.tree() }] }) }),
      'first name',
    ],
    ['a stowaway', (forge) => forge.chunk('Unseen.\n') && forge.archive(), 'no part of it'],
    [
      'a million empty maps',
      (forge) => forge.raw('chunk', encodeValue(Array(1e6).fill({}))) && forge.archive(),
      'values',
    ],
    [
      'nesting without end',
      (forge) => forge.raw('chunk', Buffer.alloc(100_000, 0x81)) && forge.archive(),
      'not DAG-CBOR',
    ],
  ],
  LORE_E_LIMIT_EXCEEDED: [
    [
      'a bomb',
      (forge) =>
        withMember(forge, ...[1, 2, 3, 4, 5].map((n) => [`objects/00000${n}.bin`, 'x', { size: ZEROS.length }])),
      'inflates',
    ],
    [
      'deep folders',
      (forge) => forge.archive({ tree: repeat(300, forge.tree(), (tree) => forge.tree([{ name: 'a', tree }])) }),
      'too deep',
    ],
    [
      'deep nodes, parents first',
      (forge) => {
        const files = fileOf(
          forge,
          forge.artifact({ root: repeat(200, forge.node(), (node) => forge.node([{ node, lines: 1 }])) }),
        );
        forge.objects.reverse();
        return forge.archive(files);
      },
      'too deep',
    ],
    ['2^200 files from shared folders', (forge) => forge.archive({ tree: doubled(forge, 200) }), 'expands'],
    ['2^40 chunks from shared nodes', repeatedText, 'expands'],
  ],
};

describe.each(Object.entries(REFUSALS))('%s', (code, cases) => {
  test.each(cases)('%s', async (_name, make, cause) => {
    const repository = emptyRepository();
    await expect(unpack(repository, saved(make(new Forge())))).rejects.toMatchObject({
      code,
      message: expect.stringContaining(cause),
    });
    expect(fs.readdirSync(repository.root)).toEqual([]);
  });
});

test('the forge makes sound archives unless told otherwise, and objects may come in any order', async () => {
  const forge = new Forge();
  const tree = doubled(forge, 2);
  forge.objects.reverse();
  const archive = forge.archive({ tree, counts: { artifacts: 4, bytes: 40, nodes: 4, chunks: 4 } });
  expect(await unpack(emptyRepository(), saved(archive))).toMatchObject({ name: 'forged', active: true, objects: 7 });
});

test('a refusal at the last check leaves a store as it was', async () => {
  const repository = emptyRepository();
  await build(repository, HANDBOOK);
  const before = snapshot(repository);
  const archive = saved(new Forge().archive({}, { name: 'payroll' }));
  await expect(unpack(repository, archive, { activate: true })).rejects.toThrow('misstates');
  expect(snapshot(repository)).toEqual(before);
});

test("checkout writes nothing of a build that names git's or a client's files", async () => {
  const [forge, repository, folder] = [new Forge(), emptyRepository(), scratchFolder()];
  const { buildId } = await unpack(
    repository,
    saved(forge.archive({ tree: forge.tree([{ name: '.GIT', tree: forge.tree() }]) })),
  );
  await expect(checkout(repository.objects, new Link('build', buildId.slice(5)), folder)).rejects.toThrow('.GIT/a.md');
  expect(fs.readdirSync(folder)).toEqual([]);
});

describe('fuzzing', () => {
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(3), fc.uint8Array({ maxLength: 3 })), {
    minLength: 1,
    maxLength: 3,
  });
  const edited = (bytes, changes) =>
    changes.reduce((all, [position, cut, added]) => {
      const at = position % all.length;
      return Buffer.concat([all.subarray(0, at), added, all.subarray(at + cut)]);
    }, bytes);

  async function survives(damage, runs) {
    const repository = emptyRepository();
    const link = await build(repository, HANDBOOK);
    const path = saved('');
    await writeArchive(repository.objects, link, path, {});
    const sound = fs.readFileSync(path);
    let refusals = 0;
    const property = fc.asyncProperty(edits, async (changes) => {
      fs.writeFileSync(path, damage(sound, changes));
      const outcome = await verifyArchive(path, undefined).catch((error) => error);
      if (outcome instanceof LoreError) refusals++;
      else expect(outcome).toMatchObject({ buildId: buildIdOf(link) });
    });
    await fuzz(property, runs);
    expect(refusals).toBeGreaterThan(0);
  }

  test('objects with odd fields and true hashes are verified or refused', async () => {
    const odd = fc.constantFrom(-1, 0, 2, 0.5, 2 ** 31, 2 ** 53 - 1, '', '..', 'a/b', '__proto__', null, true, [], {});
    /** Replaces the value that a walk in the order of the keys reaches after `steps`. */
    function changed(value, change) {
      if (change.steps-- === 0) return change.to;
      if (Array.isArray(value)) return value.map((item) => changed(item, change));
      if (value?.constructor !== Object) return value;
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, changed(item, change)]));
    }
    const [path, outcomes] = [saved(''), new Set()];
    const property = fc.asyncProperty(fc.noBias(fc.nat(70)), odd, async (steps, to) => {
      const [forge, change] = [new Forge(), { steps, to }];
      forge.put = (object) => forge.raw(object.type, encodeValue(changed(object, change)));
      fs.writeFileSync(path, forge.archive());
      const outcome = await verifyArchive(path, undefined).catch((error) => error);
      outcomes.add(outcome instanceof LoreError);
      if (!(outcome instanceof LoreError)) expect(outcome).toMatchObject({ buildId: expect.any(String) });
    });
    await fuzz(property, 150);
    expect(outcomes).toEqual(new Set([true, false]));
  });

  test('edited bytes give the same build or a refusal', () => survives(edited, 100));

  test('overwritten bytes give the same build or a refusal', () =>
    survives(
      (sound, changes) =>
        edited(
          sound,
          changes.map(([at, , added]) => [at, added.length, added]),
        ),
      150,
    ));

  test('edited members with true checksums give the same build or a refusal', () =>
    survives((sound, changes) => {
      const members = [...unzip(sound)];
      const chosen = changes[0][1] === 0 ? 0 : 1;
      return zipOf(withChecksums(members.with(chosen, [members[chosen][0], edited(members[chosen][1], changes)])));
    }, 150));
});
