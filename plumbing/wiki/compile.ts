import { hasCode, LoreError } from '../../objects/errors.ts';
import type { Repository } from '../repository.ts';
import type { Task } from '../task.ts';
import { type Compiler, compileSource } from './compile-source.ts';
import { type FileChange, Overtaken } from './journal.ts';
import { BadReply, Endpoint, type ModelSettings, RequestFailed } from './model/endpoint.ts';
import { type ChangedSource, type CompilePlan, planCompile, promptRoom } from './plan.ts';
import { ArticleSearch } from './search.ts';
import type { WikiFolder } from './settings.ts';
import { takeSnapshot } from './snapshot.ts';
import { Sources } from './sources.ts';
import { WikiFiles } from './wiki-files.ts';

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
