// The JSON Schemas of stored and printed formats, and the test vectors of objects, as text by path.
import { toJsonValue } from '../objects/object-json.ts';
import { sha256 } from '../objects/store/hash.ts';
import { receiptSchema } from '../objects/store/log.ts';
import { objectWriter } from '../objects/writer.ts';
import { configSchema } from '../plumbing/compiler/config.ts';
import { lockfileSchema } from '../plumbing/compiler/lockfile.ts';
import { describeBuild } from '../plumbing/compiler/tally.ts';
import { manifestSchema } from '../plumbing/exchange/archive/format.ts';
import { receiptSchema as deployReceiptSchema } from '../porcelain/deploy/receipts.ts';
import { planSchema } from '../porcelain/lifecycle/plan.ts';
import { jsonSchemaOf } from '../runtime/api/json-schema.ts';
import { suiteSchema } from '../runtime/contracts/tests.ts';

const SCHEMAS = {
  config: configSchema,
  'deploy-receipt': deployReceiptSchema,
  lock: lockfileSchema,
  manifest: manifestSchema,
  plan: planSchema,
  receipt: receiptSchema,
  tests: suiteSchema,
};

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** A small build with each kind of object, written by hand so that no parser's version shapes it. */
async function objectVectors() {
  const written = new Map();
  const { write } = objectWriter(sha256, ({ id, bytes }, object) => written.set(id, { id, bytes, object }));
  const source = Buffer.from('# Café\n\nOpen at 8.\n');
  const chunk = write({
    type: 'chunk',
    text: source.toString(),
    spans: [
      ['heading', 2],
      ['paragraph', 1],
    ],
  });
  const section = write({ type: 'node', kind: 'section', title: 'Café', depth: 1, parts: [{ chunk, lines: 3 }] });
  const root = write({ type: 'node', kind: 'document', parts: [{ node: section, lines: 3 }] });
  const rows = write({ type: 'rows', rows: [[2.5], [null]] });
  const column = { name: 'price', type: 'real', nullable: true, position: 1, statistics: { nulls: 1 } };
  const table = write({ type: 'table', cellRange: 'A1:A3', firstRow: 2, columns: [column], rowCount: 2, rows });
  const artifact = write({
    type: 'artifact',
    hash: sha256(source),
    size: source.length,
    mediaType: 'text/markdown',
    parser: { name: 'example', version: '1', options: {} },
    verbatim: true,
    title: 'Café',
    frontMatter: { rating: 4.5, seats: 12, tags: ['food'] },
    warnings: [],
    counts: { nodes: 2, chunks: 1, tableRows: 2 },
    root,
    tables: [table],
    original: write({ type: 'blob', bytes: source }),
  });
  const entries = [
    { name: 'café.md', artifact, authority: 80 },
    { name: 'logo.png', skipped: 'unsupported' },
  ];
  const tree = write({ type: 'tree', entries: [{ name: 'docs', tree: write({ type: 'tree', entries }) }] });
  const objects = { read: async ({ id }) => written.get(id).object };
  write(await describeBuild(objects, tree, { name: 'example', settings: { sources: [''] } }));
  return [...written.values()].map(({ id, bytes, object }) => ({
    id,
    hex: Buffer.from(bytes).toString('hex'),
    object: toJsonValue(object),
  }));
}

export async function formatFiles() {
  const schemas = Object.entries(SCHEMAS).map(([name, schema]) => [
    `spec/schemas/${name}.json`,
    json({ $schema: 'https://json-schema.org/draft/2020-12/schema', ...jsonSchemaOf(schema) }),
  ]);
  return { ...Object.fromEntries(schemas), 'spec/vectors/objects.json': json(await objectVectors()) };
}
