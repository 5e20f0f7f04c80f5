import { expect, test } from 'vitest';
import { valueChanges } from '../../../porcelain/studio/app/versions/setting-changes.ts';

const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ match: [name], authority: 60 }));

test.each([
  [[a, b], [a, { ...b, authority: 90 }], [{ field: '#2 › authority', before: 60, after: 90 }]],
  [[a, b], [c, a, b], [{ field: '#1', before: undefined, after: c }]],
  [[a, b, c], [a, c], [{ field: '#2', before: b, after: undefined }]],
  [null, [a], [{ field: '#1', before: undefined, after: a }]],
  [['docs'], ['docs', 'spec'], [{ field: '', before: ['docs'], after: ['docs', 'spec'] }]],
])('only the parts of a setting that differ are shown (%#)', (before, after, changes) => {
  expect(valueChanges(before, after)).toEqual(changes);
});
