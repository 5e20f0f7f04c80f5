import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeLog } from '../../objects/store/log.ts';
import { NO_REFS } from '../../objects/store/refs.ts';
import { Store } from '../../objects/store/store.ts';
import { scratchFolder } from '../support/cli.ts';

const idOf = (number) => number.toString(16).padStart(64, '0');
const build = fc.nat(30).map(idOf);
const event = fc.oneof(
  { weight: 6, arbitrary: fc.record({ event: fc.constant('activate'), build, pinned: fc.boolean() }) },
  { weight: 3, arbitrary: fc.record({ event: fc.constant('rollback'), build }) },
  { weight: 3, arbitrary: fc.record({ event: fc.constant('build'), build, message: fc.constant('é'.repeat(900)) }) },
  { weight: 1, arbitrary: fc.record({ event: fc.constant('prune'), builds: fc.array(build, { maxLength: 4 }) }) },
);

function storeWith(folder, events) {
  const store = new Store(folder);
  const log = encodeLog(events.map((one, at) => ({ generation: at + 1, time: '2026-01-01T00:00:00.000Z', ...one })));
  fs.writeFileSync(store.paths.log, log);
  return { store, log, refs: { ...NO_REFS, generation: events.length, logBytes: log.length } };
}

test('the end of the log tells the same stack as all of it', () => {
  const folder = scratchFolder();
  fc.assert(
    fc.property(fc.array(event, { minLength: 20, maxLength: 120, size: 'max' }), (events) => {
      const { store, refs } = storeWith(folder, events);
      const { stack } = store.history(refs);
      for (const steps of [0, 1, 2, 5]) expect(store.buildDownTheStack(steps, refs)).toBe(stack[steps]?.build);
    }),
    { numRuns: 150 },
  );
});

test('a step down a long history reads only its end, and names damage there', () => {
  const events = Array.from({ length: 1000 }, (_, at) => ({ event: 'activate', build: idOf(at), pinned: false }));
  const { store, log, refs } = storeWith(scratchFolder(), events);
  fs.writeFileSync(store.paths.log, log.with(20, 0));
  expect(store.buildDownTheStack(2, refs)).toBe(idOf(997));
  fs.writeFileSync(store.paths.log, log.with(-20, 0));
  expect(() => store.buildDownTheStack(2, refs)).toThrow('entry 1000 of .lore/log is missing or altered');
});
