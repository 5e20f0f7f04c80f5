import { LoreError } from '../../objects/errors.ts';
import type { Build } from '../../objects/kinds/build.ts';
import type { Objects } from '../../objects/reader.ts';
import type { Provenance } from '../contracts/common.ts';
import { type ContextBundle, type ContextRequest, PROFILE_NAMES, type TableReference } from '../contracts/context.ts';
import type { WorkingFiles } from '../notes/governed-files.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { bestDistinct } from '../search/passages.ts';
import { parseQuery } from '../search/query.ts';
import { retrieve } from '../search/retrieve.ts';
import { worthOfTerms } from '../search/snippet.ts';
import type { Comparer } from '../semantic/interpret.ts';
import { Findings } from './findings.ts';
import { countOmissions, listOmissions } from './omissions.ts';
import { alternativesAmong, fitting, isReadme, openingsOf } from './orientation.ts';
import { PROFILES } from './profiles.ts';
import { renderJson, renderMarkdown } from './render.ts';
import { type Brief, Selection } from './selection.ts';
import { estimateTokens, tokensInJson } from './tokens.ts';

export interface ContextSources {
  provenance: Provenance;
  build: Build;
  index: SearchIndex;
  objects: Objects;
  working?: WorkingFiles | undefined;
  compare?: Comparer | undefined;
  /** The tables of these sources, in their order, each with a few rows. */
  tablesOf(paths: string[]): Promise<TableReference[]>;
}

/** The most of the room that each part besides the selected text may take. */
const SHARE = { tables: 0.25, alternatives: 0.06, overview: 0.04, omitted: 0.04, notes: 0.2 };
const OMISSIONS_LISTED = 5;
const TABLE_SOURCES = 5;
/** Enough candidates are ranked to fill the budget with passages of this size. */
const SMALL_PASSAGE_TOKENS = 150;
const MAX_CANDIDATES = 2000;
const MAX_TASK_ECHO = 300;

function echoOf(task: string, budget: number): string {
  const most = Math.min(MAX_TASK_ECHO, Math.ceil(budget / 10));
  const characters = [...task.toWellFormed()];
  return characters.length <= most ? characters.join('') : `${characters.slice(0, most).join('')}…`;
}

const tokensOf = (bundle: ContextBundle): number =>
  Math.max(estimateTokens(renderJson(bundle)), estimateTokens(renderMarkdown(bundle)));

const costOf = (values: unknown[]): number => values.reduce<number>((sum, value) => sum + tokensInJson(value), 0);

const budgetTooSmall = (budget: number, least: number) =>
  new LoreError(
    'LORE_E_INVALID_ARGUMENT',
    `A budget of ${budget} tokens cannot hold the build ID, the task and the account of what is left out.`,
    `Ask for at least ${Math.ceil((least + 250) / 100) * 100} tokens.`,
  );

/** Fills an empty bundle with text, in `room` tokens. What the selection leaves unused goes to the lesser parts. */
async function fill(sources: ContextSources, brief: Brief, findings: Findings, room: number) {
  const { ranking, filter } = findings.retrieval;
  const depth = Math.min(MAX_CANDIDATES, Math.ceil(room / SMALL_PASSAGE_TOKENS) + brief.profile.alternatives);
  const best = (passages: number[], count: number) =>
    bestDistinct(brief.index, ranking, passages.filter(findings.isRelevant), count);
  const matches = await best(findings.eligible, depth);
  const superseded = await best(findings.superseded, brief.profile.alternatives);

  const leading = [...new Set(matches.map(({ document }) => document.path))].slice(0, TABLE_SOURCES);
  const tables = fitting(await sources.tablesOf(leading), room * SHARE.tables);
  const reserved = room * (SHARE.alternatives + SHARE.overview + SHARE.omitted);
  const selection = await Selection.pack(brief, matches, room - costOf(tables) - reserved);

  let left = room * (1 - SHARE.omitted) - costOf(tables) - selection.spent;
  const others = await alternativesAmong(brief, [...superseded, ...matches], selection);
  const alternatives = fitting(others, left - room * SHARE.overview);
  left -= costOf(alternatives);
  const readme = brief.index.catalogue.documents.filter((document) => isReadme(document) && filter(document));
  const overview = fitting(await openingsOf(brief, [...readme, ...selection.sources], selection), left);
  return {
    selection,
    parts: { overview, selected: selection.items, tables, alternatives, citations: selection.citations },
  };
}

/** A bundle whose JSON and whose Markdown each come to no more than its budget, by `estimateTokens`. */
export async function assembleContext(sources: ContextSources, request: ContextRequest): Promise<ContextBundle> {
  const { provenance, build, index, objects, compare } = sources;
  const { task, omittedFrom } = request;
  const profileName =
    request.profile ?? PROFILE_NAMES.find((name) => name === build.settings.defaultProfile) ?? 'agent';
  const profile = PROFILES[profileName];
  const budget = request.budget ?? profile.budget;

  const query = parseQuery(task, { prose: true });
  const retrieval = await retrieve(index, query, request, { profile: build.settings.semantic, compare });
  const governance = request.files?.length
    ? await (await import('./notes.ts')).governanceOf(sources, request.files, budget * SHARE.notes)
    : undefined;
  const worth = worthOfTerms(query, retrieval.evidence.counts);
  const brief: Brief = {
    index,
    objects,
    task,
    profile,
    worth,
    admits: retrieval.admits,
    notes: governance?.toQuote ?? [],
  };
  const findings = new Findings(brief, retrieval, request.includeSuperseded);
  const notices = [...retrieval.notices, ...(governance?.notices ?? [])];
  if (retrieval.passages.length === 0 && (await sources.tablesOf([])).length === 0) {
    notices.push({ code: 'no-match', message: 'No passage holds a word of the task.' });
  }

  const empty: ContextBundle = {
    ...provenance,
    project: build.name,
    task: echoOf(task, budget),
    profile: profileName,
    mode: retrieval.mode,
    budget,
    estimatedTokens: budget,
    overheadTokens: budget,
    ...(governance && { notes: governance.notes }),
    overview: [],
    selected: [],
    tables: [],
    alternatives: [],
    citations: [],
    omitted: [],
    omittedCounts: {},
    ...(notices.length > 0 && { notices }),
  };
  const many = index.catalogue.passageCount;
  const wrapper = tokensOf({ ...empty, omittedCounts: { budget: many, 'low-relevance': many }, nextOmittedFrom: many });

  // The parts are costed one by one, and the whole is measured. In the rare case that it is over, pack again.
  for (let room = budget - wrapper; room >= 0; ) {
    const { selection, parts } = await fill(sources, brief, findings, room);
    const omitted = findings.omitted(selection);
    const isListing = omittedFrom !== undefined;
    const listed = await listOmissions(
      index,
      retrieval.ranking,
      omitted,
      isListing
        ? { from: omittedFrom, most: Number.POSITIVE_INFINITY, room: room * (1 - SHARE.omitted) }
        : { from: 0, most: OMISSIONS_LISTED, room: room - costOf(Object.values(parts).flat()) },
    );
    const next = (omittedFrom ?? 0) + listed.length;
    if (isListing && listed.length === 0 && next < omitted.passages.length) break;
    const bundle: ContextBundle = {
      ...empty,
      ...(!isListing && parts),
      omitted: listed,
      omittedCounts: countOmissions(omitted),
      ...(next < omitted.passages.length && { nextOmittedFrom: next }),
    };
    const estimatedTokens = tokensOf(bundle);
    const selectedTokens = bundle.selected.reduce((sum, { text }) => sum + estimateTokens(text), 0);
    if (estimatedTokens <= budget)
      return { ...bundle, estimatedTokens, overheadTokens: estimatedTokens - selectedTokens };
    room -= estimatedTokens - budget + Math.ceil(room / 50);
  }
  throw budgetTooSmall(budget, wrapper);
}
