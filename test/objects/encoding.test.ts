import { hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import * as dagCbor from '@ipld/dag-cbor';
import { expect, test } from 'vitest';
import { encodeValue } from '../../objects/codec.ts';
import { KINDS } from '../../objects/link.ts';
import { decodeForeignObject } from '../../objects/object.ts';
import { parseObjectJson } from '../../objects/object-json.ts';
import { Store } from '../../objects/store/store.ts';
import { folderWith, REPOSITORY } from '../support/cli.ts';

const vectors = JSON.parse(fs.readFileSync(join(REPOSITORY, 'spec/vectors/objects.json'), 'utf8'));
const hex = (bytes) => Buffer.from(bytes).toString('hex');

test('the vectors cover every kind, and their root is the released one', () => {
  expect(new Set(vectors.map(({ object }) => object.type))).toEqual(new Set(KINDS));
  expect(vectors.at(-1).id).toBe('f47c7b3a241dd4f06e96908d544c4d77de6bdc5187054feb21856bddf6accbdb');
});

test.each(vectors)('the vector of a $object.type has its bytes and its ID', (vector) => {
  const bytes = Buffer.from(vector.hex, 'hex');
  expect(hash('sha256', bytes)).toBe(vector.id);
  expect(hex(encodeValue(parseObjectJson(JSON.stringify(vector.object))))).toBe(vector.hex);
  expect(hex(dagCbor.encode(dagCbor.decode(bytes)))).toBe(vector.hex);
  expect(decodeForeignObject(vector.id, bytes).type).toBe(vector.object.type);
});

test('another DAG-CBOR library encodes every object of the example to the same bytes', () => {
  const project = folderWith();
  fs.cpSync(join(REPOSITORY, 'fixtures/product-research'), project.root, { recursive: true });
  project.write(
    Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`many/${n}é.md`, `---\nw: ${n / 4}\n---\n${n}`])),
  );
  project.lore('build');
  const store = new Store(project.path('.lore'));
  const ids = store.packs.ids();
  expect(ids.length).toBeGreaterThan(600);
  for (const id of ids) expect(hash('sha256', dagCbor.encode(dagCbor.decode(store.packs.get(id))))).toBe(id);
  store.close();
});

test.each([
  ['unsorted keys', 'a36474797065656368756e6b64746578746161657370616e7380', /not canonical/],
  ['invalid UTF-8', 'a3647465787461ff6474797065656368756e6b657370616e7380', /not canonical/],
  ['trailing bytes', 'a3647465787461616474797065656368756e6b657370616e738000', /not DAG-CBOR/],
  ['an unknown type', hex(encodeValue({ type: 'commit' })), /type is unknown/],
  ['an unknown field', hex(encodeValue({ type: 'chunk', text: 'a', spans: [], more: 1 })), /schema/],
  ['an escaping name', hex(encodeValue({ type: 'tree', entries: [{ name: '..', skipped: 'binary' }] })), /schema/],
  ['a newer format', hex(encodeValue({ type: 'build', format: 2 })), /format version 2/],
])('an object with %s is refused', (_, bytes, reason) => {
  expect(() => decodeForeignObject('id', Buffer.from(bytes, 'hex'))).toThrow(reason);
});
