import { EXIT } from '../../objects/errors.ts';
import { withCandidate } from '../../plumbing/candidate.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { columns, counted, formatCount, someOf } from '../../plumbing/command/wording.ts';
import { type CompileReport, compileWiki } from '../../plumbing/wiki/compile.ts';
import { withWikiLock } from '../../plumbing/wiki/lock.ts';
import type { ModelSettings } from '../../plumbing/wiki/model/endpoint.ts';
import { type CompilePlan, planCompile } from '../../plumbing/wiki/plan.ts';
import { modelSettingsOf, wikiFolderOf } from '../../plumbing/wiki/settings.ts';
import { Sources } from '../../plumbing/wiki/sources.ts';
import { WikiFiles } from '../../plumbing/wiki/wiki-files.ts';
import { fileLines, netChanges, rebuild } from './publish.ts';

/** Which files go where, and at what cost. The address loses its query, which can hold a key. */
function disclosure({ changed, idleExclusions }: CompilePlan, { url, model }: ModelSettings) {
  const sources = changed.map(({ compiled: { path }, batches, estimatedTokens }) => {
    return { path, passages: batches.flat().length, requests: 2 * batches.length, estimatedTokens };
  });
  const total = (key: 'requests' | 'estimatedTokens') => sources.reduce((sum, source) => sum + source[key], 0);
  const json = {
    endpoint: url.origin + url.pathname,
    model,
    sources,
    requests: total('requests'),
    estimatedTokens: total('estimatedTokens'),
    warnings: idleExclusions.map((pattern) => `${pattern} in wiki.exclude matches no source. Check its spelling.`),
  };
  const rows = sources.map(({ path, passages, estimatedTokens }) => [
    path,
    counted(passages, 'passage'),
    `about ${formatCount(estimatedTokens)} tokens`,
  ]);
  const lines = [
    ...json.warnings.map((warning) => `Warning: ${warning}`),
    `${counted(sources.length, 'file')} for the model ${model} at ${json.endpoint}:`,
    ...columns(rows, '  '),
    `About ${formatCount(json.estimatedTokens)} tokens in ${counted(json.requests, 'request')}, plus the articles that match them.`,
  ];
  return { json, lines: sources.length > 0 ? lines : [] };
}

/** Calls no model and writes no file. */
export async function previewPass(context: Context, force: boolean): Promise<Outcome> {
  return withCandidate(context.repository(), context, async ({ project, build, objects }) => {
    const [folder, model] = [wikiFolderOf(project), modelSettingsOf(project, context.env)];
    const record = (await WikiFiles.read(folder)).record();
    const plan = await planCompile(await Sources.of(objects, build, folder.path), record, project.config.wiki, force);
    const { json, lines } = disclosure(plan, model);
    return {
      json: { dryRun: true, ...json, removed: plan.removed, unchanged: plan.unchanged },
      human: lines.length > 0 ? [...lines, 'Nothing was sent.'] : ['No source has changed since the last compile.'],
    };
  });
}

function remarks({ style }: Context, { kept, unused, skipped, removed, shortened, stopped }: CompileReport): string[] {
  const gone = [...removed, ...shortened.map((path) => `part of ${path}`)];
  return [
    ...kept.map(({ path, text }) => `Kept a person's line in ${path}: ${text.slice(0, 80)}`),
    ...(unused.length > 0 ? [`The model changed no article for ${someOf(unused)}.`] : []),
    ...skipped.map(({ path, reason }) => `${style.yellow('Skipped')} ${path}, to be tried next time: ${reason}.`),
    ...(gone.length > 0
      ? [`Gone from the sources: ${someOf(gone)}. \`lore wiki lint\` finds any line that rests on them.`]
      : []),
    ...(stopped
      ? [`${style.red('Stopped:')} ${stopped.message}`, `${stopped.remediation} ${style.dim(`(${stopped.code})`)}`]
      : []),
  ];
}

/** All six steps, under the wiki's lock. */
export async function compilePass(context: Context, force: boolean): Promise<Outcome> {
  const repository = context.repository();
  const model = modelSettingsOf(await repository.project(), context.env);
  return withWikiLock(repository, context, async (folder) => {
    const { signal, note } = context;
    const onPlan = (plan: CompilePlan) => {
      for (const line of disclosure(plan, model).lines) note(line);
    };
    const report = await compileWiki(repository, folder, model, { signal, note, force, onPlan });
    const { changes, stopped, ...rest } = report;
    if (stopped && rest.compiled.length + rest.skipped.length === 0) throw stopped;

    const files = netChanges(folder, changes);
    const built = await rebuild(context, files);
    const { compiled, skipped, unchanged, usage } = report;
    const counts = `${counted(compiled.length, 'source')} compiled, ${formatCount(skipped.length)} skipped, ${formatCount(unchanged)} unchanged`;
    return {
      json: { ...built.json, ...rest, files, error: stopped },
      human: [
        ...fileLines(files),
        ...remarks(context, report),
        `${counts}, in ${counted(usage.calls, 'request')}. ${built.line}`,
      ],
      exitCode: stopped || skipped.length > 0 ? EXIT.remote : 0,
    };
  });
}
