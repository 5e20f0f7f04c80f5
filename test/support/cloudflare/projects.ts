const SYLLABLES = 'ba de fi go ku la me ni po ru sa te vi wo zu'.split(' ');

/** The same sequence for the same seed. Low word numbers are the most frequent, as in prose. */
export function wordsFrom(seed) {
  let state = seed * 7919 + 1;
  function word() {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    const number = Math.floor((state / 2 ** 32) ** 3 * 3375);
    return [number % 15, Math.floor(number / 15) % 15, Math.floor(number / 225)].map((at) => SYLLABLES[at]).join('');
  }
  return (count) => Array.from({ length: count }, word).join(' ');
}

export function documentOf(seed, sections = 3) {
  const words = wordsFrom(seed);
  const body = Array.from({ length: sections }, () => `## ${words(2)}\n\n${words(60)}.\n`);
  return `# ${words(2)}\n\n${body.join('\n')}`;
}

export const ordersOf = (count, nameOf = (id) => `item${id % 50}`) =>
  `id,name,total\n${Array.from({ length: count }, (_, id) => `${id + 1},${nameOf(id)},${(id * 37) % 1000}.25\n`).join('')}`;

/** Each version adds, edits and removes files, and patches, adds and drops tables. */
export const versionOf = (version) => ({
  'stable.md': documentOf(0),
  'guide.md': `${documentOf(1)}\n## Release\n\nThis is edition${version} of the guide.\n`,
  [`news/${version}.md`]: documentOf(100 + version),
  'orders.csv': ordersOf(600, (id) => (id === 300 ? `special${version}` : `item${id % 50}`)),
  [`prices-${version}.csv`]: `name,price\nitem1,${version}\nitem2,2\n`,
});

export const checksOf = (version) => ({
  queries: [`edition${version} guide`, `special${version}`, 'bababa debaba fibaba'],
  sql: ['SELECT * FROM orders', `SELECT * FROM "prices-${version}.csv"`],
});
