import { messageOf } from '../../objects/errors.ts';
import { shortBuildId } from '../../objects/link.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { formatCount, formatDuration } from '../../plumbing/command/wording.ts';
import type { ErrorLog } from '../../runtime/api/failure.ts';
import type { Builder } from './builder.ts';
import type { Report } from './reconciler.ts';

export const logUnexpected =
  (context: Context): ErrorLog =>
  (error) => {
    context.note(`A request failed: ${messageOf(error)}`);
    if (error instanceof Error && error.stack) context.detail(error.stack);
  };

export const describeWork = ({ parsed, reused, durationMs }: NonNullable<Report['built']>): string =>
  `${formatCount(parsed)} parsed, ${formatCount(reused)} reused, in ${formatDuration(durationMs)}`;

/** Shows a builder's progress on standard error. */
export function showProgress(builder: Builder, context: Context): void {
  builder.on('progress', context.progress).on('note', context.note).on('report', context.endProgress);
}

/** Tells of each build and each failure after `before` on standard error, and of no warning or failure twice running. */
export function narrate(builder: Builder, context: Context, before?: Report): void {
  const warned = new Set(before?.built?.warnings);
  let failed = before?.failure?.message;
  builder.on('report', ({ build, built, failure }) => {
    if (built && build) {
      context.note(`Activated ${shortBuildId(build)}: ${describeWork(built)}.`);
      for (const warning of built.warnings) if (!warned.has(warning)) context.note(`Warning: ${warning}`);
      for (const warning of built.warnings) warned.add(warning);
    } else if (failed && !failure) context.note('The sources build again.');
    if (failure && failure.message !== failed) context.note(describeFailedBuild({ build, failure }));
    failed = failure?.message;
  });
}

export function describeFailedBuild({ build, failure }: Pick<Report, 'build' | 'failure'>): string {
  const kept = build ? `, so ${shortBuildId(build)} stays active` : '';
  return `The build failed${kept}. ${failure?.message}\n${failure?.remediation} (${failure?.code})`;
}

/** A server's one result: where it listens. With `--json` it is a single line, for a script to read at once. */
export const announce = (context: Context, json: object, human: string[]): Promise<void> =>
  context.write(`${context.json ? JSON.stringify(json) : human.join('\n')}\n`);

export const untilAborted = (signal: AbortSignal): Promise<void> =>
  new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())));
