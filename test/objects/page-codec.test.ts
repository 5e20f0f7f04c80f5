import { decode, encode } from 'cborg';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePlainPage, encodePlainPage } from '../../objects/page-codec.ts';
import { fuzz, runsOr } from '../support/fuzz.ts';

const edges = [23, 24, 255, 256, 65_535, 65_536, 2 ** 32 - 1, 2 ** 32, 2 ** 53 - 1, 2 ** 53];
const cell = fc.oneof(
  fc.constantFrom(
    null,
    true,
    false,
    '\ufeffmark',
    'x'.repeat(300),
    ...edges.flatMap((edge) => [edge, -edge, -1 - edge]),
  ),
  fc.string(),
  fc.string({ unit: 'binary' }),
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
);
const page = fc.array(fc.array(cell, { minLength: 1, maxLength: 4 })).map((rows) => ({ type: 'rows', rows }));

test('a page has the bytes that the library gives, and is read back or left to it', async () => {
  let read = 0;
  const property = fc.property(page, (value) => {
    const bytes = encodePlainPage(value);
    expect(Buffer.from(bytes)).toEqual(Buffer.from(encode(value, { float64: true })));
    const decoded = decodePlainPage(bytes);
    if (decoded) read++;
    expect(decoded ?? value).toEqual(value);
  });
  await fuzz(property, 1000);
  expect(read).toBeGreaterThan(runsOr(1000) / 4);
});

test('changed bytes are read only where the library reads them too', async () => {
  const property = fc.property(page, fc.nat(), fc.nat(255), (value, at, byte) => {
    const bytes = encodePlainPage(value);
    bytes[at % bytes.length] = byte;
    if (decodePlainPage(bytes)) decode(bytes, { strict: true, allowNaN: false, allowInfinity: false });
  });
  await fuzz(property, 1000);
});

test.each([
  { type: 'rows', rows: [[1]], gaps: [[0, 1]] },
  { type: 'rows', rows: [[Number.NaN]] },
  { type: 'rows', rows: [[[1]]] },
  { type: 'rows', rows: [['x'.repeat(100_000)]] },
])('what is no plain page is left to the library (%#)', (value) => {
  expect(encodePlainPage(value)).toBeUndefined();
});
