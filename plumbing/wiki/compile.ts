import { hasCode, LoreError } from '../../objects/errors.ts';
import type { Repository } from '../repository.ts';
import type { Task } from '../task.ts';
import { type Compiler, compileSource } from './compile-source.ts';
import { type FileChange, Overtaken } from './journal.ts';
import { BadReply, Endpoint, type ModelSettings, RequestFailed } from './model/endpoint.ts';
import { type ChangedSource, type CompilePlan, planCompile, promptRoom } from './plan.ts';
import type { WikiFolder } from './settings.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { Sources } from './sources.ts';
import { WikiFiles } from './wiki-files.ts';

const FINDS_PER_CONCEPT = 3;
const MOST_QUERY_WORDS = 40;
/** After this many sources in a row without an answer, the rest would fare no better. */
const MOST_OUTAGES = 3;

export interface CompileOptions extends Task {
  force: boolean;
  /** Called before anything is sent. */
  onPlan(plan: CompilePlan): void;
}

export interface CompileReport {
  compiled: string[];
  /** Those of `compiled` from which the model took nothing. */
  unused: string[];
  /** These are tried again next time. */
  skipped: { path: string; reason: string }[];
  removed: string[];
  shortened: string[];
  unchanged: number;
  /** Each file that was written or deleted, in order. */
  changes: FileChange[];
  kept: { path: string; text: string }[];
  usage: Endpoint['usage'];
  /** Why the run ended before its last source. */
  stopped?: LoreError;
}

/** Searches the articles as they are now, taking a new snapshot only when they have changed. */
class ArticleSearch {
  isStale = false;
  #snapshot: Snapshot;
  readonly #refresh: (earlier: Snapshot) => Promise<Snapshot>;
  readonly #folder: string;

  constructor(folder: string, snapshot: Snapshot, refresh: (earlier: Snapshot) => Promise<Snapshot>) {
    this.#folder = folder;
    this.#snapshot = snapshot;
    this.#refresh = refresh;
  }

  readonly search = async (text: string): Promise<string[]> => {
    if (this.isStale) this.#snapshot = await this.#refresh(this.#snapshot);
    this.isStale = false;
    const { hits } = await this.#snapshot.runtime.search({
      query: plainQuery(text),
      filters: { paths: [`./${this.#folder}`] },
    });
    const files = new Set(hits.map(({ locator }) => locator.relativePath.slice(this.#folder.length + 1)));
    return [...files].slice(0, FINDS_PER_CONCEPT);
  };
}

/** Without the quotes and minus signs that a query gives a meaning to. */
export const plainQuery = (text: string): string =>
  text
    .replace(/["“”-]/g, ' ')
    .split(/\s+/, MOST_QUERY_WORDS)
    .join(' ')
    .slice(0, 1000);

/** Compiles each changed source in turn, and saves the wiki after each. The caller holds the wiki's lock. */
export async function compileWiki(
  repository: Repository,
  folder: WikiFolder,
  model: ModelSettings,
  options: CompileOptions,
): Promise<CompileReport> {
  const { config } = await repository.project();
  const snapshot = await takeSnapshot(repository, options);
  const sources = await Sources.of(repository.objects, snapshot.build, folder.path);
  const start = await WikiFiles.read(folder, sources);
  const plan = await planCompile(sources, start.record(), config.wiki, options.force);
  const endpoint = new Endpoint(model, options);
  const { removed, shortened, unchanged } = plan;
  const changes = start.save(start.draft(), plan.settled);
  const report: CompileReport = {
    compiled: [],
    unused: [],
    skipped: [],
    removed,
    shortened,
    unchanged,
    changes,
    kept: [],
    usage: endpoint.usage,
  };

  const articles = new ArticleSearch(folder.path, snapshot, (earlier) => takeSnapshot(repository, options, earlier));
  const compiler: Compiler = { endpoint, room: promptRoom(model), search: articles.search };
  async function compileAndSave(source: ChangedSource): Promise<void> {
    const wiki = await WikiFiles.read(folder, sources);
    const { draft, kept } = await compileSource(compiler, wiki.draft(), source);
    const saved = wiki.save(draft, new Map(wiki.record()).set(source.compiled.path, source.compiled));
    if (saved.some(({ file }) => file.endsWith('.md'))) articles.isStale = true;
    else report.unused.push(source.compiled.path);
    report.compiled.push(source.compiled.path);
    report.changes.push(...saved);
    report.kept.push(...kept.map(({ file, text }) => ({ path: wiki.pathOf(file), text })));
  }

  options.onPlan(plan);
  let outages = 0;
  for (const [done, source] of plan.changed.entries()) {
    options.signal?.throwIfAborted();
    // Not `progress`, which would repeat itself in a log for as long as the model takes.
    options.note?.(`Compiling ${source.compiled.path} (${done + 1} of ${plan.changed.length})`);
    try {
      await compileAndSave(source);
      outages = 0;
    } catch (error) {
      if (error instanceof LoreError && hasCode(error, 'LORE_E_REMOTE')) return { ...report, stopped: error };
      if (!(error instanceof BadReply || error instanceof RequestFailed || error instanceof Overtaken)) throw error;
      report.skipped.push({ path: source.compiled.path, reason: error.message });
      outages = error instanceof RequestFailed && error.isOutage ? outages + 1 : 0;
      if (outages < MOST_OUTAGES) continue;
      const message = `${model.url.origin} failed for ${MOST_OUTAGES} sources in a row.`;
      return {
        ...report,
        stopped: new LoreError('LORE_E_REMOTE', message, 'Try again later, or raise wiki.timeoutSeconds.'),
      };
    }
  }
  return report;
}
