import { LoreError } from '../../objects/errors.ts';
import { compareText } from '../../objects/names.ts';
import type { CacheFiles } from '../../objects/store/cache-files.ts';
import type { Draft } from '../../objects/store/draft.ts';
import type { IndexedDocument } from '../../runtime/projection/indexed-document.ts';
import { TRANSCRIPT_PARSER } from '../../runtime/transcripts/turn.ts';
import { counted } from '../command/wording.ts';
import type { Task } from '../task.ts';
import type { Limits } from './config.ts';
import { type Inventory, reuseKey, type Stocked } from './inventory.ts';
import { parseAll } from './parsing/parse-all.ts';
import type { ParseResult } from './parsing/parse-job.ts';
import type { ReadableFile, SurveyedFile } from './survey.ts';

/** What became of a file, before rules give it a standing. */
export type Compiled = Pick<Stocked, 'key' | 'outcome'>;

export interface CompileOptions extends Task {
  draft: Draft;
  cache: CacheFiles;
  limits: Limits;
  skipBroken: boolean;
  /** What the base tree holds. */
  stock: Inventory;
  /** More results to reuse. Asked for only if some file is not in `stock`. */
  spares(): Promise<Compiled[]>;
  /** Takes the analysed text of each parsed file, so that indexing can run beside parsing. */
  onDocument?: ((path: string, document: IndexedDocument) => Promise<void>) | undefined;
}

export interface Compilation {
  files: Map<string, Compiled>;
  parsed: number;
  reused: number;
  broken: { path: string; reason: string }[];
}

function brokenFiles(broken: Compilation['broken']): LoreError {
  const lines = broken.map(({ path, reason }) => `\n  ${path}: ${reason}`).join('');
  return new LoreError(
    'LORE_E_PARSE_FAILED',
    `${counted(broken.length, 'file')} cannot be parsed:${lines}`,
    'Repair or ignore what is listed, or build without it: `lore build --skip-broken`.',
  );
}

/** Reuses what was made from the same bytes in the same way, under whatever path, and parses the rest. */
export async function compileSources(surveyed: SurveyedFile[], options: CompileOptions): Promise<Compilation> {
  const { draft, stock, skipBroken, onDocument } = options;
  const result: Compilation = { files: new Map(), parsed: 0, reused: 0, broken: [] };
  // A file that was skipped as broken is parsed again when it must fail the build, to name the cause.
  const isReusable = (known: Compiled) => known.outcome !== 'broken' || skipBroken;
  const copiesByKey = new Map<string, ReadableFile[]>();
  let spares: Map<string, Compiled> | undefined;

  for (const file of surveyed) {
    if ('skipped' in file) {
      result.files.set(file.path, { key: '', outcome: file.skipped });
      continue;
    }
    const key = reuseKey(file.hash, file.digest);
    let known: Compiled | undefined = stock.get(file.path);
    if (known?.key !== key) {
      spares ??= new Map((await options.spares()).map((one) => [one.key, one]));
      known = spares.get(key) ?? stock.labelled(key);
    }
    if (known && isReusable(known)) {
      result.files.set(file.path, known);
      result.reused++;
    } else if (!copiesByKey.get(key)?.push(file)) copiesByKey.set(key, [file]);
  }

  let groups = [...copiesByKey.values()];
  while (groups.length > 0) {
    const jobs = groups.flatMap(([file, ...copies]) => (file ? [{ ...file, copies, index: !!onDocument }] : []));
    groups = [];
    const receive = async (job: (typeof jobs)[number], parsed: ParseResult) => {
      // A file that changed since the survey no longer stands for its copies.
      const isAsSurveyed = parsed.outcome !== 'gone' && parsed.hash === job.hash;
      if (!isAsSurveyed && job.copies.length > 0) groups.push(job.copies);
      if (parsed.outcome === 'gone') return;
      if (parsed.outcome === 'parsed') for (const object of parsed.objects) draft.add(object);
      const outcome = parsed.outcome === 'parsed' ? parsed.artifact : parsed.code;
      for (const { path } of isAsSurveyed ? [job, ...job.copies] : [job]) {
        result.files.set(path, { key: reuseKey(parsed.hash, job.digest), outcome });
        result.parsed++;
        if (parsed.outcome === 'parsed' && parsed.document) await onDocument?.(path, parsed.document);
        if (parsed.outcome === 'skipped' && outcome === 'broken') result.broken.push({ path, reason: parsed.reason });
      }
    };
    const { transcripts = [], others = [] } = Object.groupBy(jobs, ({ reading }) =>
      reading.name === TRANSCRIPT_PARSER ? 'transcripts' : 'others',
    );
    await parseAll(others, options.limits, receive, options);
    for (const [done, job] of transcripts.entries()) {
      const { compileTranscript } = await import('./transcripts/compile-transcript.ts');
      const { cache, signal, progress } = options;
      progress?.('Parsing', others.length + done, jobs.length);
      const held = stock.get(job.path)?.outcome;
      await receive(job, await compileTranscript(job, { writer: draft.writer, cache, held, signal }));
    }
  }

  result.broken.sort((a, b) => compareText(a.path, b.path));
  if (result.broken.length > 0 && !skipBroken) throw brokenFiles(result.broken);
  return result;
}
