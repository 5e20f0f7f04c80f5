import { buildIdOf, shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { checkTagName, resolveBuild } from '../../plumbing/revisions.ts';
import { deleteTag, refValue, setTag } from '../../plumbing/update-ref.ts';

export default defineCommand({
  description: 'A tag is a revision, and `lore prune` keeps tagged builds. Without a name, this lists the tags.',
  arguments: [
    { name: 'name', optional: true, help: 'The tag' },
    { name: 'revision', optional: true, help: 'The build (default: active)' },
  ],
  flags: { force: { short: 'f', help: 'Move a tag that exists' }, delete: { short: 'd', help: 'Delete the tag' } },
  examples: ['lore tag v1', 'lore tag before-launch active~2', 'lore tag --delete v1'],
  async run(input, context) {
    const repository = context.repository();
    const { store } = repository;
    const [name, revision] = input.arguments;
    if (name === undefined) {
      if (input.has('delete'))
        throw invalidArgument('--delete needs the name of a tag.', 'Run `lore tag` to see them.');
      const tags = store.refs().tags.map((tag) => ({ name: tag.name, buildId: `lore_${tag.build}` }));
      return { json: { tags }, human: columns(tags.map((tag) => [tag.name, shortBuildId(tag.buildId)])) };
    }
    checkTagName(name);
    return repository.exclusive(context, async (transaction) => {
      if (input.has('delete')) {
        deleteTag(transaction, name);
        return { json: { name, buildId: null }, human: [`Deleted the tag ${name}.`] };
      }
      const [build, held] = [await resolveBuild(store, revision), refValue(store.refs(), name)];
      if (held && held !== build.id && !input.has('force')) {
        throw invalidArgument(`The tag ${name} already names ${shortBuildId(held)}.`, 'Add --force to move it.');
      }
      if (held !== build.id) await setTag(transaction, name, build, context);
      return { json: { name, buildId: buildIdOf(build) }, human: [`Tagged ${shortBuildId(build)} as ${name}.`] };
    });
  },
});
