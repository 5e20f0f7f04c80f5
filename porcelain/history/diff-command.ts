import { type Link, shortBuildId } from '../../objects/link.ts';
import { normalisePath } from '../../objects/names.ts';
import type { Store } from '../../objects/store/store.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { diffBuilds } from '../../runtime/diff/diff-builds.ts';
import { renderDiff } from './render-diff.ts';

/** The first build is compared with nothing. */
async function olderSide(store: Store, revision: string | undefined): Promise<Link<'build'> | undefined> {
  return revision === undefined && !store.refs().previous ? undefined : resolveBuild(store, revision ?? 'active~1');
}

export default defineCommand({
  description: 'To compare the sources with the active build, use `lore plan`.',
  arguments: [
    {
      name: 'from',
      suggestions: 'revisions',
      optional: true,
      help: 'The older build (default: the one before the active build)',
    },
    { name: 'to', suggestions: 'revisions', optional: true, help: 'The newer build (default: the active one)' },
  ],
  flags: {
    patch: { short: 'p', help: 'Show the changed text' },
    path: { value: 'path', repeatable: true, help: 'Only this file or folder' },
    query: { value: 'text', help: 'Compare the hits of this search instead of the files' },
    limit: { value: 'count', help: 'With --query, how many hits to compare' },
    rows: { value: 'count', help: 'The most changed rows to list for each table (default: 50)' },
    'exit-code': { help: 'Exit with 1 if the builds differ' },
  },
  brief: true,
  examples: [
    'lore diff',
    'lore diff --patch --path docs/pricing.md',
    'lore diff v1 active',
    'lore diff --query "refund period"',
  ],
  async run(input, context) {
    const { store, objects } = context.repository();
    const to = await resolveBuild(store, input.arguments[1]);
    const from = await olderSide(store, input.arguments[0]);
    const paths = input.has('path') ? input.list('path').map(normalisePath) : undefined;
    const [query, limit] = [input.text('query'), input.integer('limit', { min: 1 })];
    if (query !== undefined) {
      const { queryDiff } = await import('./query-diff.ts');
      const { differs, ...outcome } = await queryDiff(context, from, to, { query, limit, filters: { paths } });
      return { ...outcome, exitCode: Number(differs && input.has('exit-code')) };
    }
    if (limit !== undefined)
      throw invalidArgument('--limit counts the hits of --query.', 'Add --query, or leave it out.');
    const diff = await diffBuilds(objects, from, to, { patch: input.has('patch'), rows: input.integer('rows'), paths });
    const differs = paths ? diff.files.length + diff.rules.length > 0 : from?.id !== to.id;
    const title = `Build ${from ? shortBuildId(from) : '(none)'} -> ${shortBuildId(to)}`;
    return {
      json: diff,
      human: [title, ...(differs ? renderDiff(context.style, diff) : ['No differences.'])],
      exitCode: Number(differs && input.has('exit-code')),
    };
  },
});
