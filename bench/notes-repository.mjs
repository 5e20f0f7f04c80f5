// A made-up repository for bench/notes.mjs: code in a deep tree, and notes that reach it in every way.
import fs from 'node:fs';
import { dirname, join } from 'node:path';

const WORDS = `account amount buffer cache client config count entry event filter handler index item key limit message
  option order page query record request result route session state status stream token user value`.split(/\s+/);
const IGNORED = ['node_modules', '/dist', 'coverage/', '*.log', '*.tsbuildinfo', '.cache/', '**/generated/*.ts'];
const FILES_PER_FOLDER = 12;
const FOLDERS_PER_PACKAGE = 35;

function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Writes the repository at `root`, and gives the path of a file that a note governs in each way. */
export function writeRepository(root, { files = 21_000, notes = 300 } = {}) {
  const random = randomFrom(1);
  const word = () => WORDS[random(WORDS.length)];
  const typeName = () => word().replace(/^./, (letter) => letter.toUpperCase());
  const sentences = (count) =>
    Array.from({ length: count }, () => `The ${Array.from({ length: 9 }, word).join(' ')}.`).join(' ');
  const write = (path, text) => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  };
  const pathOf = (file) => {
    const folder = Math.floor(file / FILES_PER_FOLDER);
    return `packages/p${Math.floor(folder / FOLDERS_PER_PACKAGE)}/src/m${folder % FOLDERS_PER_PACKAGE}/f${file}.ts`;
  };
  const routine = () =>
    `export function ${word()}${typeName()}(${word()}: ${typeName()}${typeName()}) {\n  // ${sentences(1)}\n` +
    `  return ${word()}.${word()}(${word()}, { ${word()}: ${random(1000)} });\n}\n`;

  const [contexts, specs] = [Math.round(notes / 10), Math.round(notes / 5)];
  const decisions = notes - contexts - specs;
  const extras = new Map();
  for (let number = 1; number <= decisions; number++) {
    const file = Math.floor(((number - 0.5) * files) / decisions);
    const symbol = number % 3 === 0 ? `${typeName()}${typeName()}Policy${number}` : undefined;
    const name = `${String(number).padStart(4, '0')}-${word()}-${word()}`;
    const anchors = [
      dirname(pathOf(file)) + ['', '/**', '/*.ts'][number % 3],
      ...(symbol ? [`"symbol:${symbol}"`] : []),
    ];
    extras.set(file, `// see lore:decision/${name}\n${symbol ? `export class ${symbol} {}\n` : ''}`);
    write(
      `docs/decisions/${name}.md`,
      `---\nstatus: accepted\nanchors: [${anchors.join(', ')}]\nspec: "[[spec/s${number % specs}]]"\n---\n# ${sentences(1)}\n\n` +
        `## Context\n${sentences(12)} See [[spec/s${random(specs)}]].\n\n## Decision\n${sentences(3)}\n\n## Consequences\n${sentences(8)}\n`,
    );
  }
  for (let at = 0; at < specs; at++)
    write(`docs/specs/s${at}.md`, `---\nstatus: accepted\n---\n# Spec ${at}\n\n${sentences(40)}\n`);
  for (let at = 0; at < contexts; at++) write(`packages/p${at}/CONTEXT.md`, `# Package ${at}\n\n${sentences(5)}\n`);
  for (let file = 0; file < files; file++) {
    write(pathOf(file), (extras.get(file) ?? '') + Array.from({ length: 2 + random(40) }, routine).join('\n'));
  }
  write('.gitignore', `${IGNORED.join('\n')}\n`);
  write('lore.yaml', 'version: 1\nname: bench\nsources: [docs]\n');
  // ripgrep heeds .gitignore only in a repository.
  fs.mkdirSync(join(root, '.git'));
  return pathOf([...extras.keys()][2]);
}
