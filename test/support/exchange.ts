import fs from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { encodeValue } from '../../objects/codec.ts';
import { Link } from '../../objects/link.ts';
import { sha256 } from '../../objects/store/hash.ts';
import { joinObjects } from '../../objects/store/pack-format.ts';
import { Repository } from '../../plumbing/repository.ts';
import { buildProject } from '../../porcelain/lifecycle/build.ts';
import { MINIMAL_CONFIG, scratchFolder, writeFiles } from './cli.ts';

export const HANDBOOK = {
  'docs/refunds.md': '# Refunds\n\nRefunds take 30 days.\n\n## Gift cards\n\nGift cards are never refunded.\n',
  'docs/shipping.md': '# Shipping\n\nParcels leave the depot at noon.\n',
  'prices.csv': 'item,price\nkettle,30\nmug,4\n',
};

export function emptyRepository() {
  const repository = new Repository(scratchFolder(), {});
  onTestFinished(() => repository.close());
  return repository;
}

/** Writes `files` into the project and builds it, in this process. */
export async function build(repository, files) {
  writeFiles(repository.root, { 'lore.yaml': MINIMAL_CONFIG, ...files });
  return (await buildProject(repository)).link;
}

/** Hashes of all that a store keeps, apart from its cache. */
export function snapshot({ store }) {
  if (!fs.existsSync(store.paths.folder)) return undefined;
  const files = fs
    .readdirSync(store.paths.folder, { recursive: true, withFileTypes: true })
    .filter((one) => one.isFile());
  const paths = files
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => !path.startsWith(store.cache.folder));
  return Object.fromEntries(paths.map((path) => [path, sha256(fs.readFileSync(path))]));
}

/** About 72 bytes a line that cost little to index. No two lines are alike. */
export const filler = (name, lines) =>
  Array.from({ length: lines }, (_, line) => `log${name} ${line} ${'-'.repeat(62)}`).join('\n');

/** A ZIP file as no library would write one. A member is `[name, content, { size }]`, where `size` may lie. */
export function zipOf(members) {
  const [locals, directory] = [[], []];
  let offset = 0;
  for (const [name, content, { size = Buffer.byteLength(content) } = {}] of members) {
    const [stored, fields] = [deflateRawSync(content, { level: 1 }), Buffer.alloc(26)];
    fields.writeUInt16LE(8, 4);
    for (const [at, value] of [crc32(content), stored.length, size, name.length].entries()) {
      fields.writeUInt32LE(value, 10 + 4 * at);
    }
    const tail = Buffer.alloc(14);
    tail.writeUInt32LE(offset, 10);
    locals.push(Buffer.from('PK\x03\x04'), fields, Buffer.from(name), stored);
    directory.push(Buffer.from('PK\x01\x02\0\0'), fields, tail, Buffer.from(name));
    offset += 30 + name.length + stored.length;
  }
  const end = Buffer.concat([Buffer.from('PK\x05\x06')], 22);
  for (const at of [8, 10]) end.writeUInt16LE(members.length, at);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...locals, ...directory, end]);
}

/** Members with true checksums, so that a test reaches the checks behind them. */
export function withChecksums(members) {
  const others = [...members].filter(([name]) => name !== 'checksums.sha256');
  return [...others, ['checksums.sha256', others.map(([name, content]) => `${sha256(content)}  ${name}\n`).join('')]];
}

const PARSER = { name: 'markdown', version: '1' };

/** Makes builds object by object, with no check. By default, each piece tells the truth about one line of text. */
export class Forge {
  objects = [];

  raw(kind, bytes) {
    this.objects.push(bytes);
    return new Link(kind, sha256(bytes));
  }

  put = (object) => this.raw(object.type, encodeValue(object));
  chunk = (text = 'One line.\n') => this.put({ type: 'chunk', text, spans: [['paragraph', 1]] });
  node = (parts = [{ chunk: this.chunk(), lines: 1 }]) => this.put({ type: 'node', kind: 'document', parts });
  tree = (entries = [{ name: 'a.md', artifact: this.artifact() }]) => this.put({ type: 'tree', entries });

  artifact = ({ root = this.node(), ...fields } = {}) =>
    this.put({
      ...{ type: 'artifact', hash: sha256(''), size: 10, mediaType: 'text/markdown', verbatim: true, warnings: [] },
      ...{ parser: { ...PARSER, options: {} }, counts: { nodes: 1, chunks: 1, tableRows: 0 }, tables: [], root },
      ...fields,
    });

  /** Gives the members of an archive. */
  members({ tree = this.tree(), counts = {}, ...fields } = {}, manifest = {}) {
    const all = {
      artifacts: 1,
      skipped: 0,
      warnings: 0,
      bytes: 10,
      nodes: 1,
      chunks: 1,
      tables: 0,
      tableRows: 0,
      ...counts,
    };
    const summary = {
      name: 'forged',
      capabilities: ['lexical-search'],
      parsers: [{ ...PARSER, files: all.artifacts }],
      counts: all,
    };
    const { id } = this.put({
      type: 'build',
      format: 1,
      schema: 1,
      settings: { sources: [''] },
      tree,
      ...summary,
      ...fields,
    });
    const header = { format: 'lorepack-archive', version: 1, buildId: `lore_${id}`, ...summary, ...manifest };
    return withChecksums([
      ['manifest.json', JSON.stringify(header)],
      ['objects/000000.bin', joinObjects(this.objects)],
    ]);
  }

  archive = (build, manifest) => zipOf(this.members(build, manifest));
}

export function saved(bytes, name = 'test.lorepack') {
  const path = join(scratchFolder(), name);
  fs.writeFileSync(path, bytes);
  return path;
}
