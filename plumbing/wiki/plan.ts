import { normalisePath } from '../../objects/names.ts';
import { estimateTokens } from '../../runtime/context/tokens.ts';
import { selectionMatcher } from '../../runtime/rule-match.ts';
import { pathMatcher } from '../../runtime/search/filters.ts';
import type { Config } from '../compiler/config.ts';
import { CONCEPT_INSTRUCTIONS, OPERATION_INSTRUCTIONS, passageText } from './model/prompts.ts';
import type { Compiled, CompileRecord } from './record.ts';
import type { Passage, Sources } from './sources.ts';

type WikiConfig = Config['wiki'];

export interface ChangedSource {
  /** What the record will say once it is compiled. */
  compiled: Compiled;
  /** The chunks that no model has seen, in groups that each fit one request. */
  batches: Passage[][];
  /** Of both requests for each batch. The articles that match come on top. */
  estimatedTokens: number;
}

export interface CompilePlan {
  changed: ChangedSource[];
  /** The record without the files that are gone, and with those that have changed but need no model. */
  settled: CompileRecord;
  removed: string[];
  /** Files that only lost passages, which leaves nothing to send. */
  shortened: string[];
  unchanged: number;
  /** The patterns of `wiki.exclude` that match no source, and so may be misspelt. */
  idleExclusions: string[];
}

/** What a request has left for passages, concepts and articles. */
export const promptRoom = ({ contextTokens, replyTokens }: Pick<WikiConfig, 'contextTokens' | 'replyTokens'>): number =>
  contextTokens - replyTokens - estimateTokens(OPERATION_INSTRUCTIONS);

export const tokensOfPassages = (passages: Passage[]): number =>
  passages.reduce((sum, passage) => sum + estimateTokens(passageText(passage)), 0);

/** A batch leaves half the room to articles, and holds no more than a reply could restate. */
function inBatches(passages: Passage[], config: WikiConfig): Passage[][] {
  const most = Math.min(promptRoom(config) / 2, config.replyTokens);
  const batches: Passage[][] = [];
  let spent = Number.POSITIVE_INFINITY;
  for (const passage of passages) {
    const cost = tokensOfPassages([passage]);
    if (spent + cost > most) {
      batches.push([]);
      spent = 0;
    }
    batches.at(-1)?.push(passage);
    spent += cost;
  }
  return batches;
}

/** Archived and superseded files are left out, since an article would give their claims a fresh standing. */
async function eligibility({ entries }: Sources, { include = '**', exclude = [] }: WikiConfig) {
  const isIncluded = selectionMatcher(
    [include].flat().map((each) => normalisePath(each.replaceAll('\\', '/')) || '**'),
  );
  // What is sent cannot be called back, so an exclusion takes its widest reading: names in any folder, in any case.
  const bars = await Promise.all(
    [exclude].flat().map(async (pattern) => {
      const matches = await pathMatcher(pattern.toLowerCase());
      return { pattern, matches: (path: string) => matches(path.toLowerCase()) };
    }),
  );
  const superseded = new Set([...entries.values()].flatMap(({ supersedes = [] }) => supersedes));
  return {
    isEligible: (path: string) =>
      isIncluded(path) &&
      !bars.some(({ matches }) => matches(path)) &&
      !superseded.has(path) &&
      entries.get(path)?.status !== 'archived',
    idleExclusions: bars.filter(({ matches }) => !entries.keys().some(matches)).map(({ pattern }) => pattern),
  };
}

/** Compares the build's tree with the record by ID, and reads only the files that differ. */
export async function planCompile(
  sources: Sources,
  record: CompileRecord,
  config: WikiConfig,
  force: boolean,
): Promise<CompilePlan> {
  const { isEligible, idleExclusions } = await eligibility(sources, config);
  const seen = new Set(force ? [] : [...record.values()].flatMap(({ chunks }) => chunks));
  const settled = new Map([...record].filter(([path]) => sources.entries.has(path)));
  const removed = [...record.keys()].filter((path) => !settled.has(path));
  const instructions = estimateTokens(CONCEPT_INSTRUCTIONS + OPERATION_INSTRUCTIONS);
  const changed: ChangedSource[] = [];
  const shortened: string[] = [];
  let unchanged = 0;

  for (const [path, { artifact }] of sources.entries) {
    if (!isEligible(path)) continue;
    if (!force && record.get(path)?.artifact === artifact.id) {
      unchanged++;
      continue;
    }
    if (await sources.isModelWritten(path)) continue;
    const compiled = { path, artifact: artifact.id, chunks: [...(await sources.chunksOf(path)).keys()] };
    const passages = await sources.passagesOf(path, (chunk) => !seen.has(chunk));
    if (passages.length === 0) {
      settled.set(path, compiled);
      const current = new Set(compiled.chunks);
      if (record.get(path)?.chunks.some((chunk) => !current.has(chunk))) shortened.push(path);
      else unchanged++;
      continue;
    }
    const batches = inBatches(passages, config);
    changed.push({
      compiled,
      batches,
      estimatedTokens: batches.length * instructions + 2 * tokensOfPassages(passages),
    });
  }
  return { changed, settled, removed, shortened, unchanged, idleExclusions };
}
