import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith, projectWith } from '../support/cli.ts';
import { editHistories, QUESTIONS, stepTo } from '../support/edit-histories.ts';
import { runsOr } from '../support/fuzz.ts';

const RUNS = runsOr(6);
const ELSEWHERE = { env: { TZ: 'Asia/Kathmandu', LC_ALL: 'tr_TR.UTF-8', LANG: 'tr_TR.UTF-8' } };

const answers = (project, ...flags) => QUESTIONS.map((question) => project.json('search', question, ...flags).hits);

test('any history of edits gives the IDs and answers of cold builds, also without cache and sources', async () => {
  await fc.assert(
    fc.property(editHistories, (states) => {
      const warm = folderWith();
      const ids = states.map((files, step) => {
        warm.write(stepTo(states[step - 1] ?? {}, files));
        return warm.json('build').buildId;
      });

      const cold = folderWith(Object.fromEntries(Object.entries(states.at(-1)).reverse()));
      expect(JSON.parse(cold.run(['build', '--json'], ELSEWHERE).stdout).buildId).toBe(ids.at(-1));
      const fresh = answers(cold);
      expect(answers(warm)).toEqual(fresh);

      const [patched, diff] = [answers(warm, '--build', ids[0]), warm.json('diff', ids[0], '--patch')];
      warm.write({ ...stepTo(states.at(-1), {}), '.lore/cache': null });
      expect(answers(warm, '--build', ids[0])).toEqual(patched);
      expect(answers(warm)).toEqual(fresh);
      expect(warm.json('diff', ids[0], '--patch')).toEqual(diff);
      for (const [path, text] of Object.entries(states[0])
        .filter(([name]) => name.endsWith('.md'))
        .slice(0, 1)) {
        expect(warm.lore('read', path, '--build', ids[0])).toBe(text);
      }
    }),
    { numRuns: RUNS, endOnFailure: true },
  );
});

test('worker threads give the build that the main thread gives', () => {
  const page = (n) => `# Page ${n}\n\n${`Sentence ${n} about harbours and lanterns.\n`.repeat(1500)}`;
  const pages = Array.from({ length: 24 }, (_, n) => [`page-${n}.md`, page(n)]);
  const atOnce = projectWith(Object.fromEntries(pages));
  const bitByBit = projectWith(Object.fromEntries(pages.slice(0, 12)));
  bitByBit.lore('build');
  bitByBit.write(Object.fromEntries(pages));
  expect(atOnce.json('build').buildId).toBe(bitByBit.json('build').buildId);
  expect(answers(atOnce)).toEqual(answers(bitByBit));
});
