import { buildIdOf, ID_PATTERN, withoutBuildPrefix } from '../../objects/link.ts';
import type { Store } from '../../objects/store/store.ts';
import { defineCommand } from '../command/command.ts';
import { invalidArgument } from '../command/input.ts';
import { resolveBuild, tagNameOf } from '../revisions.ts';
import { deleteTag, expectRef, moveActive, setTag } from '../update-ref.ts';
import { NO_ID } from './records.ts';

/** A full ID need not be in the store to be compared. */
async function expectedId(store: Store, revision: string): Promise<string | undefined> {
  const id = withoutBuildPrefix(revision);
  if (id === '' || id === NO_ID) return undefined;
  return ID_PATTERN.test(id) ? id : (await resolveBuild(store, revision)).id;
}

export default defineCommand({
  description: 'The build must be whole. Moving `active` also materialises it.',
  arguments: [
    { name: 'ref', help: 'active, or tags/<name>' },
    { name: 'new', optional: true, help: 'The build to name; leave it out with --delete' },
    { name: 'old', optional: true, help: 'Fail unless the ref names this build; "" means that it must not exist' },
  ],
  flags: { pin: { help: 'Pin the active build' }, delete: { short: 'd', help: 'Delete the tag' } },
  examples: ['lore update-ref active "$new" "$old"', 'lore update-ref tags/v1 active ""'],
  async run(input, context) {
    const repository = context.repository();
    const { store } = repository;
    const [ref, isDeletion] = [input.argument(0), input.has('delete')];
    const [revision, old] = isDeletion ? [undefined, input.arguments[1]] : input.arguments.slice(1);
    if (isDeletion ? ref === 'active' || input.arguments.length > 2 : revision === undefined) {
      throw invalidArgument('Give a ref and its new build, or --delete and a tag.', 'Run `lore update-ref --help`.');
    }
    return repository.exclusive(context, async (transaction) => {
      if (old !== undefined) expectRef(store.refs(), ref, await expectedId(store, old));
      const build = revision === undefined ? undefined : await resolveBuild(store, revision);
      if (!build) deleteTag(transaction, tagNameOf(ref));
      else if (ref !== 'active') await setTag(transaction, tagNameOf(ref), build, context);
      else {
        const made = store.history().builds.has(build.id) ? [] : [{ event: 'build' as const, build: build.id }];
        await moveActive(repository, transaction, build, input.has('pin') ? 'pin' : 'follow', context, made);
      }
      return {
        json: { ref, buildId: build ? buildIdOf(build) : null, generation: store.refs().generation },
        human: [],
      };
    });
  },
});
