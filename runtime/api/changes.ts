import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import { Link, shortBuildId } from '../../objects/link.ts';
import { normalisePath } from '../../objects/names.ts';
import { windowFields, windowResultFields } from '../contracts/catalogue.ts';
import { described, provenanceFields } from '../contracts/common.ts';
import { buildDiffSchema } from '../contracts/diff.ts';
import { diffBuilds } from '../diff/diff-builds.ts';
import type { OpenBuild } from './host.ts';
import { revisionSchema } from './operation.ts';
import type { ServedBuilds } from './served-builds.ts';
import { windowOf } from './window.ts';

export const changesRequestSchema = z.strictObject({
  from: z.optional(
    described(revisionSchema, 'The older build: its ID, its tag or active~N. Default: the one active before.'),
  ),
  to: z.optional(described(revisionSchema, 'The newer build. It is another name for `build`.')),
  path: z.optional(described(z.string().check(z.maxLength(4096)), 'Only this file or folder.')),
  patch: z.optional(described(z.boolean(), 'Whether to give the changed lines of each file.')),
  ...windowFields,
});

/** The window runs over `files` and then `rules`, as one list. */
export const changesResultSchema = z.object({ ...provenanceFields, ...buildDiffSchema.shape, ...windowResultFields });

async function buildBefore(build: Link<'build'>, builds: ServedBuilds): Promise<Link<'build'>> {
  const { stack } = await builds.history();
  const below = stack.includes(build.id) ? stack[stack.indexOf(build.id) + 1] : undefined;
  if (below !== undefined) return new Link('build', below);
  const message = `No build from before ${shortBuildId(build)} is served here.`;
  throw new LoreError('LORE_E_UNKNOWN_REVISION', message, 'If there is another build, name it as `from`.');
}

export async function listChanges(
  { link, objects }: OpenBuild,
  request: z.infer<typeof changesRequestSchema>,
  builds: ServedBuilds,
) {
  const from = request.from === undefined ? await buildBefore(link, builds) : await builds.resolve(request.from);
  const diff = await diffBuilds(objects, from, link, { paths: [normalisePath(request.path ?? '')] });
  const { items, extent } = windowOf([...diff.files, ...diff.rules], request);
  const listed = items.filter((item) => 'change' in item);
  const paths = listed.map(({ path }) => path);
  // Patches cost the most, so they are made for the window alone.
  const patched = request.patch ? (await diffBuilds(objects, from, link, { paths, patch: true })).files : [];
  const patchedByPath = new Map(patched.map((file) => [file.path, file]));
  const files = listed.map((file) => patchedByPath.get(file.path) ?? file);
  return { ...diff, files, rules: items.filter((item) => 'field' in item), ...extent };
}
