// What Studio's pages ask of `lore dev` beyond the public API. Both ends ship together, so it may change freely.
import * as z from 'zod/mini';
import type { ChunkAt, SectionAt } from '../../objects/document.ts';
import type { Artifact } from '../../objects/kinds/artifact.ts';
import type { Counts } from '../../objects/kinds/build.ts';
import type { Chunk } from '../../objects/kinds/chunk.ts';
import type { Cell } from '../../objects/kinds/table.ts';
import type { Standing } from '../../objects/kinds/tree.ts';
import type { Kind } from '../../objects/link.ts';
import type { SourceState } from '../../runtime/contracts/common.ts';
import type { BuildDiff, SectionChange } from '../../runtime/contracts/diff.ts';
import type { TestReport } from '../../runtime/contracts/tests.ts';
import type { PathChange } from '../../runtime/history/path-history.ts';

const revision = z.string().check(z.minLength(1), z.maxLength(255));
const path = z.string().check(z.maxLength(4096));
const index = z.int().check(z.gte(0));
const window = { offset: index, limit: z.int().check(z.gte(1), z.lte(500)) };

/** Each is the body of a POST to `/studio/api/<name>`. */
export const REQUESTS = {
  timeline: z.strictObject({}),
  plan: z.strictObject({}),
  checks: z.strictObject({}),
  integrations: z.strictObject({}),
  tests: z.strictObject({ build: revision }),
  tokens: z.strictObject({ build: revision }),
  document: z.strictObject({ build: revision, path }),
  history: z.strictObject({ build: revision, path }),
  chunks: z.strictObject({ build: revision, path, ...window }),
  rows: z.strictObject({ build: revision, path, sheet: z.optional(z.string()), cellRange: z.string(), ...window }),
  changes: z.strictObject({ from: z.optional(revision), to: revision }),
  fileChanges: z.strictObject({ from: z.optional(revision), to: revision, path, previousPath: z.optional(path) }),
  object: z.strictObject({ build: revision, trail: z.array(index).check(z.maxLength(200)) }),
  sharing: z.strictObject({ from: revision, to: revision }),
  held: z.strictObject({ build: revision, ids: z.array(z.string()) }),
  packPlan: z.strictObject({ build: revision }),
  pack: z.strictObject({ build: revision, includeTranscripts: z.boolean() }),
  workbook: z.strictObject({ build: revision, sql: z.string(), limit: index }),
  /** `active` is the build that the plan was made against. */
  activate: z.strictObject({ build: revision, how: z.enum(['pin', 'rollback']), active: revision }),
  /** `planned` is the ID that the plan promised. */
  build: z.strictObject({ planned: revision }),
};

export type CallName = keyof typeof REQUESTS;
export type RequestOf<Name extends CallName> = z.output<(typeof REQUESTS)[Name]>;

export interface Results {
  timeline: { builds: TimelineBuild[]; pruned: number };
  plan: BuildDiff & { changed: boolean; work: { parse: number; reuse: number }; warnings: string[] };
  checks: { version: string; node: string; platform: string; checks: (Finding & { name: string })[] };
  integrations: { clients: ClientState[]; targets: TargetState[]; mcpCommand: string };
  /** Null when the project has no tests. */
  tests: { report: TestReport | null };
  tokens: { files: { path: string; tokens: number }[] };
  document: SourceDocument;
  history: { changes: (Pick<PathChange, 'change' | 'path' | 'from'> & Moment)[] };
  chunks: { chunks: Chunk[] };
  /** `row` is the source's own number. */
  rows: { rows: { row: number; cells: Cell[] }[] };
  changes: BuildDiff;
  fileChanges: { sections: SectionDiff[]; omittedLines: number; tables: BuildDiff['files'][number]['tables'] };
  object: BrowsedObject;
  sharing: { kinds: { kind: Kind; shared: number; onlyFrom: number; onlyTo: number }[] };
  held: { ids: string[] };
  packPlan: { fileName: string; counts: Counts; objects: number; originals: number; transcripts: number };
  activate: { buildId: string };
  build: { buildId: string };
}

/** The calls that answer with a file. */
export type DownloadName = Exclude<CallName, keyof Results>;

/** What `/studio/events` sends at once, and again whenever it differs. */
export interface LiveState {
  buildId: string | null;
  pinned: boolean;
  sourceState: SourceState;
  building: boolean;
  failure: { code: string; message: string; remediation: string } | null;
  watcher: { state: 'starting' | 'watching' | 'polling'; reason?: string };
  root: string;
  /** Rises with each entry of the log. */
  generation: number;
  /** Rises with each look at the sources that finds them ahead of the build. */
  dirtyPasses: number;
  /** Changes with `lore.test.yaml`. */
  suiteStamp: string;
}

export interface TimelineBuild {
  buildId: string;
  time: string;
  message: string | null;
  /** What changed, for a recent build that has no message. */
  summary: string | undefined;
  origin: 'build' | 'import';
  revision: string | null;
  active: boolean;
  pinned: boolean;
  everActive: boolean;
  tags: string[];
  cutBelow: boolean;
  receipt: { durationMs: number; cache: { reusedArtifacts: number; rebuiltArtifacts: number } } | null;
}

export interface Moment {
  buildId: string;
  time: string | null;
  message: string | null;
  cutBelow: boolean;
}

export interface Finding {
  status: 'ok' | 'warn' | 'fail';
  message: string;
  remediation?: string;
}

export interface ClientState {
  id: string;
  title: string;
  state: 'connected' | 'installed' | 'absent' | 'faulty';
  finding: Finding | undefined;
  command: string;
}

/** It names no account, and holds no credential. */
export interface TargetState {
  name: string;
  local: boolean;
  url: string;
  lastDeploy: { buildId: string; state: string; time: string; error: string | undefined } | undefined;
}

export type LaidChunk = Omit<ChunkAt, 'chunk'> & { id: string };

/** Where each reference-style link leads, by its label in upper case with single spaces. */
export type LinkDefinitions = Record<string, string>;

export interface SourceDocument
  extends Standing,
    Pick<Artifact, 'hash' | 'size' | 'mediaType' | 'parser' | 'warnings' | 'verbatim'> {
  path: string;
  title: string;
  supersededBy: string[];
  modelWritten?: true;
  definitions: LinkDefinitions;
  /** What set each part of its standing. */
  origins: Record<keyof Standing, string>;
  tokens: number;
  chunks: LaidChunk[];
  sections: Pick<SectionAt, 'title' | 'depth' | 'firstChunk'>[];
}

export interface DiffLine {
  /** `gap` stands between two hunks. */
  kind: 'same' | 'added' | 'removed' | 'gap';
  text: string;
  /** Line numbers, only where they are the file's own. */
  before?: number;
  after?: number;
}

export interface SectionDiff extends SectionChange {
  /** The section's first chunk, in the newer build unless it is removed. */
  chunk: string | undefined;
  lines: DiffLine[];
}

export interface ObjectLink {
  id: string;
  kind: Kind;
  label: string;
}

export interface BrowsedObject {
  /** From the build down to this object. */
  trail: ObjectLink[];
  bytes: number;
  links: ObjectLink[];
  /** As `lore cat-object` prints it, with short IDs, and perhaps cut short. */
  json: string;
  isCut: boolean;
}
