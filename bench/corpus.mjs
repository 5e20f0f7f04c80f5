// A seeded Markdown project, and questions about it. Word frequencies follow Zipf's law, as those of prose do.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

let state = 1;
function random() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
}
const between = (low, high) => low + Math.floor(random() * (high - low + 1));
const pick = (list) => list[between(0, list.length - 1)];
const times = (count, make) => Array.from({ length: count }, make);

const COMMON = `the of and to a in is for that with as on be by it this are or from an at not
  which can will if we when has have but all each its was than should only into then how what`.split(/\s+/);
const SYLLABLES = [...'bcdfghklmnprstvz'].flatMap((c) => ['a', 'e', 'i', 'o', 'u', 'ar', 'en'].map((v) => c + v));
const VOCABULARY = [...COMMON, ...times(80_000, () => times(between(2, 4), () => pick(SYLLABLES)).join(''))];

const zipfWord = () => VOCABULARY[Math.floor((VOCABULARY.length + 1) ** random()) - 1];
const word = (topic) => (random() < 0.08 ? pick(topic) : zipfWord());
const words = (count, topic) => times(count, () => word(topic)).join(' ');
const capital = (text) => text[0].toUpperCase() + text.slice(1);

function sentence(topic) {
  const markup = pick([
    '',
    '',
    '',
    '',
    ` **${word(topic)}**`,
    ` \`${word(topic)}()\``,
    ` [${words(2, topic)}](./${word(topic)}.md)`,
  ]);
  return `${capital(words(between(4, 10), topic))}${markup} ${words(between(3, 10), topic)}.`;
}

function block(topic) {
  const roll = random();
  if (roll < 0.72) return times(between(2, 6), () => sentence(topic)).join(pick([' ', '\n']));
  if (roll < 0.88) return times(between(3, 6), () => `- ${sentence(topic)}`).join('\n');
  if (roll < 0.96)
    return [
      '```ts',
      ...times(between(3, 8), () => `const ${word(topic)} = ${word(topic)}(${between(0, 999)});`),
      '```',
    ].join('\n');
  const row = () => `| ${word(topic)} | ${words(3, topic)} | ${between(0, 9999)} |`;
  return [row(), '| --- | --- | --- |', ...times(between(2, 6), row)].join('\n');
}

function document(topic, bytes) {
  let text = `# ${capital(words(4, topic))}\n`;
  while (text.length < bytes) {
    text += `\n${pick(['##', '##', '###'])} ${capital(words(between(2, 5), topic))}\n\n`;
    text += `${times(between(3, 8), () => block(topic)).join('\n\n')}\n`;
  }
  return text;
}

const keywords = (topic) => `${pick(topic)} ${zipfWord()}`;
const question = (topic) => `how ${words(between(2, 5), topic)} ${pick(topic)} ${words(between(2, 5), topic)}`;

/** Writes the files under `root/docs`, and gives up to 200 questions. */
export function writeCorpus(root, { files = 2500, kilobytes = 40, folders = 50 } = {}) {
  const questions = [];
  for (let index = 0; index < files; index++) {
    const topic = times(30, () => VOCABULARY[between(500, VOCABULARY.length - 1)]);
    const folder = join(root, 'docs', `area-${String(index % folders).padStart(2, '0')}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `doc-${String(index).padStart(5, '0')}.md`), document(topic, kilobytes * 1000));
    if (index < 200) questions.push(index % 2 ? keywords(topic) : question(topic));
  }
  return questions;
}
