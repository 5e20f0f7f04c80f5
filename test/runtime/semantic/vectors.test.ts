import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { capacityOf, MAX_MATRIX_BYTES, refuseUnboundedScan, VectorMatrix } from '../../../runtime/semantic/matrix.ts';
import { quantise, windowsOf, withoutMarkup } from '../../../runtime/semantic/recipe.ts';

const axis = (at) => Array.from({ length: 4 }, (_, each) => (each === at ? 127 : 0));
const vectors = (...axes) => Int8Array.from(axes.flatMap(axis));

test('windows fit, and hold every token of the body once and in order', async () => {
  await fc.assert(
    fc.property(fc.nat(300), fc.nat(3000), fc.integer({ min: 14, max: 254 }), (leadLength, length, room) => {
      const body = Array.from({ length }, (_, at) => at);
      const windows = windowsOf(Array(leadLength).fill(-1), body, room);
      expect(Math.max(...windows.map((window) => window.length))).toBeLessThanOrEqual(room);
      expect(windows.flat().filter((token) => token >= 0)).toEqual(body);
    }),
  );
});

test('markup goes, and words stay', () => {
  const text = '## Limits<a name="limits"></a>\n\n| **C#** | [see this](https://example.com/a) |\n| --- | 5\\.2 |';
  expect(withoutMarkup(text).trim().split(/\s+/)).toEqual(['Limits', 'C#', 'see', 'this', '5.2']);
});

test('a quantised cosine is within 0.005 of the exact one', () => {
  const sample = (seed) => Float32Array.from({ length: 384 }, (_, at) => Math.sin(seed * (at + 1) ** 2) + 0.3);
  const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
  const [query, ...passages] = Array.from({ length: 200 }, (_, seed) => sample(seed + 1));
  const found = new VectorMatrix(passages.map(quantise), 384).similarities(quantise(query));
  for (const [at, passage] of passages.entries()) {
    const exact = dot(query, passage) / Math.sqrt(dot(query, query) * dot(passage, passage));
    expect(Math.abs(found[at] - exact)).toBeLessThan(0.005);
  }
});

test('a passage is as near as its nearest window', () => {
  const matrix = new VectorMatrix([vectors(0, 1, 2), vectors(3)], 4);
  expect([...matrix.similarities(vectors(2))]).toEqual([expect.closeTo(1), 0]);
});

test('past the capacity, neighbouring windows share a row and none is dropped', () => {
  const matrix = new VectorMatrix([vectors(0, 1, 2, 3), vectors(0)], 4, 3);
  expect(matrix.bytes).toBe(3 * (4 + 4));
  for (const at of [0, 1, 2, 3]) expect(matrix.similarities(vectors(at))[0]).toBeCloseTo(Math.SQRT1_2);
});

test('the bound covers the envelope within 50 MiB, and more is refused', () => {
  expect(capacityOf(384)).toBe(135_125);
  expect(capacityOf(1024)).toBeGreaterThan(50_000);
  expect(MAX_MATRIX_BYTES).toBe(50 * 1024 * 1024);
  expect(() => refuseUnboundedScan(135_125, 384)).not.toThrow();
  expect(() => refuseUnboundedScan(135_126, 384)).toThrow(
    expect.objectContaining({ code: 'LORE_E_LIMIT_EXCEEDED', remediation: expect.stringMatching(/vector database/) }),
  );
});
