import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLayout } from '../../objects/document.ts';
import { LoreError } from '../../objects/errors.ts';
import { buildIdOf } from '../../objects/link.ts';
import { checkProof, writeProof } from '../../objects/proof.ts';
import { findEntry } from '../../objects/tree-walk.ts';
import { fuzz } from '../support/fuzz.ts';
import { memoryStore } from '../support/memory-build.ts';

const sections = Array.from({ length: 200 }, (_, n) => `## Rule ${n}\n\nRule ${n} holds. Grüße 日本.\n\n`);
const neighbours = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`docs/${n}.txt`, `Note ${n}.\n`]));
const { objects, build: write } = memoryStore();
const build = await write({ ...neighbours, 'docs/rules.md': `# Rules\n\n${sections.join('')}` });
const { artifact } = await findEntry(objects, (await objects.read(build)).tree, 'docs/rules.md');
const { chunks } = await readLayout(objects, artifact);
const proofOf = (at) => writeProof(objects, build, 'docs/rules.md', at.chunk);
const [proof, other] = await Promise.all([chunks[151], chunks[3]].map(proofOf));
const passage = {
  buildId: buildIdOf(build),
  path: 'docs/rules.md',
  chunk: chunks[151].chunk.id,
  text: sections[150],
  headingPath: ['Rules', 'Rule 150'],
  line: 603,
  verbatim: true,
};

test('a proof gives the text and its place, through sharded folders and grouped nodes', async () => {
  expect(await checkProof(JSON.parse(JSON.stringify(proof)))).toEqual(passage);
  expect(JSON.stringify(proof).length).toBeLessThan(30_000);
});

test('there is no proof of a chunk in a file that lacks it', async () => {
  expect(await writeProof(objects, build, 'docs/7.txt', chunks[3].chunk)).toBeUndefined();
});

test.each([
  ['other text', { text: 'Rule 150 does not hold.\n' }],
  ['another file of the folder', { path: 'docs/99.txt' }],
  ['another spelling of the path', { path: 'docs//rules.md' }],
  ['another build', { buildId: `lore_${'0'.repeat(64)}` }],
  ['another chunk', { chunk: other.chunk, text: other.text }],
  ['a chunk grafted on', { ...other, objects: [...proof.objects.slice(0, -1), other.objects.at(-1)] }],
  ['a step left out', { objects: proof.objects.toSpliced(2, 1) }],
  ['an object after the end', { objects: [...proof.objects, proof.objects[0]] }],
  ['a claim that nothing checks', { line: 1 }],
  ['too many objects', { objects: Array(100_000).fill(0) }],
])('a proof with %s is refused', async (_name, change) => {
  await expect(checkProof({ ...proof, ...change })).rejects.toMatchObject({ code: 'LORE_E_PROOF_INVALID' });
});

test('a newer proof is refused as newer', async () => {
  await expect(checkProof({ ...proof, version: 2, more: 1 })).rejects.toMatchObject({
    code: 'LORE_E_FORMAT_UNSUPPORTED',
  });
});

test('fuzzing: a changed proof is refused, or proves the same', async () => {
  const text = JSON.stringify(proof);
  const retyped = fc
    .tuple(fc.noBias(fc.nat(text.length - 1)), fc.nat(4), fc.stringMatching(/^[\w+/=]{0,4}$/))
    .map(([at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut))
    .map((json) => Promise.try(JSON.parse, json).catch(() => undefined));
  const replaced = fc
    .tuple(fc.constantFrom(...Object.keys(proof)), fc.jsonValue())
    .map(([key, value]) => ({ ...proof, [key]: value }));
  const reordered = fc.shuffledSubarray([...proof.objects, ...other.objects]).map((objects) => ({ ...proof, objects }));
  const property = fc.asyncProperty(fc.oneof(retyped, replaced, reordered, fc.jsonValue()), async (value) => {
    const outcome = await checkProof(await value).catch((error) => error);
    if (!(outcome instanceof LoreError)) expect(outcome).toEqual(passage);
  });
  await fuzz(property, 300);
});
