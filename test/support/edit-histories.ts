import * as fc from 'fast-check';

const WORDS = 'harbour lantern orchard granite willow compass ember meadow falcon quartz 東京 café'.split(' ');
const PATHS = ['a.md', 'b.md', 'notes.txt', 'docs/a.md', 'docs/é.md', 'docs/deep/c.md', 'old/x.ts', 'logo.png'];

const sentence = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 12 }).map((words) => words.join(' '));
const section = fc
  .tuple(fc.constantFrom('#', '##'), sentence, sentence)
  .map(([mark, a, b]) => `${mark} ${a}\n\n${b}\n\n`);
const text = fc.array(section, { minLength: 1, maxLength: 4 }).map((sections) => sections.join(''));
const path = fc.constantFrom(...PATHS);
const rule = fc.record({
  match: fc.constantFrom('docs/**', 'a.md', 'old'),
  status: fc.constantFrom('active', 'draft', 'archived'),
  authority: fc.constantFrom(10, 50, 90),
});

const edit = fc.oneof(
  { weight: 3, arbitrary: fc.record({ write: path, text }) },
  { weight: 2, arbitrary: fc.record({ append: path, text: section }) },
  fc.record({ remove: path }),
  fc.record({ from: path, to: path, keep: fc.boolean() }),
  fc.record({ rules: fc.array(rule, { maxLength: 2 }) }),
);

const configWith = (rules) => JSON.stringify({ version: 1, name: 'history', sources: ['.'], rules });

function applied(files, change) {
  const next = { ...files };
  if (change.write) next[change.write] = change.text;
  if (change.append) next[change.append] = (next[change.append] ?? '') + change.text;
  if (change.remove) delete next[change.remove];
  if (change.rules) next['lore.yaml'] = configWith(change.rules);
  if (change.from in files) {
    if (!change.keep) delete next[change.from];
    next[change.to] = files[change.from];
  }
  return next;
}

export const QUESTIONS = ['harbour lantern', 'where is the granite compass?', '東京'];

/** The successive states of a project, each as its contents by path. */
export const editHistories = fc
  .array(fc.array(edit, { minLength: 1, maxLength: 4 }), { minLength: 3, maxLength: 5 })
  .map((steps) => {
    let files = { 'lore.yaml': configWith([]), 'a.md': '# Harbour\n\nA lantern on granite.\n' };
    return steps.map((changes) => {
      files = changes.reduce(applied, files);
      return files;
    });
  });

/** What `writeFiles` needs to get from one state to the next. */
export const stepTo = (before, after) => ({
  ...Object.fromEntries(Object.keys(before).map((name) => [name, null])),
  ...after,
});
