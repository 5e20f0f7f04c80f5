import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { projectWith } from '../../support/cli.ts';
import { startServer } from '../../support/servers.ts';

const [REQUESTS, CLIENTS, FILES] = [10_000, 32, 12];
const MOST_GROWTH = 1.2;
const MOST_RESIDENT_MB = 500;

/** Resident memory rises in steps as V8 resizes its heaps, so growth is judged by what survives a collection. */
const REPORT_MEMORY = `import v8 from 'node:v8';
process.on('SIGUSR2', () => {
  gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  const young = v8.getHeapSpaceStatistics().find((space) => space.space_name === 'new_space');
  console.error('memory', heapUsed + external, rss, rss - young.physical_space_size);
})`;
const NODE_OPTIONS = `--expose-gc --import=data:text/javascript,${encodeURIComponent(REPORT_MEMORY)}`;

/**
 * Every file that the requests read bears its edition, and one rename replaces them all. So a build holds a single
 * edition, and an answer with two has mixed builds.
 */
const filesOf = (edition) => ({
  ...Object.fromEntries(
    Array.from({ length: FILES }, (_, n) => [
      `editions/${edition}/${n}.md`,
      `# Harbour ${n}\n\nBerth ${n} follows edition${edition} of the mooring rules.\n`,
    ]),
  ),
  [`editions/${edition}/fees.csv`]: `berth,rule\n1,edition${edition}\n2,edition${edition}\n`,
  'lore.yaml.tmp': `version: 1\nname: load\nsources: [stable, editions/${edition}]\n`,
});

const STABLE = Object.fromEntries(
  Array.from({ length: 200 }, (_, n) => [`stable/${n}.md`, `# Chart ${n}\n\nSounding ${n}.\n`]),
);

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test('10,000 requests from 32 clients, amid builds and rollbacks: no error, no mixed build, flat memory', async () => {
  const project = projectWith(STABLE);
  const publish = (edition) => {
    project.write(filesOf(edition));
    fs.renameSync(project.path('lore.yaml.tmp'), project.path('lore.yaml'));
  };
  publish(0);
  const { api, url, child, output } = await startServer(project, ['dev'], { env: { NODE_OPTIONS } });
  const mcp = new Client({ name: 'load', version: '0' }, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  await mcp.connect(new StreamableHTTPClientTransport(new URL('/mcp', url)));
  onTestFinished(() => mcp.close());

  const questions = [
    () => api.search({ query: 'mooring rules', limit: 20 }),
    () => api.contextForTask({ task: 'which mooring rules hold for each berth' }),
    () => api.queryTable({ sql: 'SELECT rule FROM fees' }),
    async () => {
      const result = await mcp.callTool({ name: 'lore_search', arguments: { query: 'berth' } });
      if (result.isError) throw new Error(result.content[0].text);
      return result.structuredContent;
    },
  ];
  const editions = new Map();
  let sent = 0;
  async function ask() {
    while (sent < REQUESTS) {
      const number = sent++;
      if (number % 250 === 0) child.kill('SIGUSR2');
      const result = await questions[number % questions.length]();
      const [edition, ...others] = new Set(JSON.stringify(result).match(/edition\d+/g));
      if (!editions.has(result.buildId)) editions.set(result.buildId, edition);
      expect({ edition, others }).toEqual({ edition: editions.get(result.buildId) ?? 'one', others: [] });
    }
  }

  let rollbacks = 0;
  const lore = async (...args) => expect(await project.start(args).ended).toMatchObject({ status: 0 });
  async function churn() {
    for (let edition = 1; sent < REQUESTS; edition++) {
      publish(edition);
      await sleep(300);
      if (edition % 3 !== 0) continue;
      await lore('build');
      await lore('rollback');
      rollbacks++;
      await lore('build');
    }
  }
  await Promise.all([churn(), ...Array.from({ length: CLIENTS }, ask)]);

  const samples = [...output.stderr.matchAll(/^memory (\d+) (\d+) (\d+)$/gm)];
  const [live, resident, lasting] = [1, 2, 3].map((at) => samples.map((sample) => Math.round(sample[at] / 1e6)));
  const growthOf = (sizes) => median(sizes.slice(-10)) / median(sizes.slice(10, 20));
  console.log(`${editions.size} builds, ${rollbacks} rollbacks\nlive MB: ${live}\nresident MB: ${resident}`);
  console.log(`without the young generation: ${lasting}`);
  expect(Math.max(...resident)).toBeLessThan(MOST_RESIDENT_MB);
  expect(output.stderr).not.toMatch(/failed/);
  expect(editions.size).toBeGreaterThan(3);
  expect(rollbacks).toBeGreaterThan(0);
  expect(growthOf(live)).toBeLessThan(MOST_GROWTH);
});
