import { defineCommand } from '../command/command.ts';
import { TAG_PREFIX } from '../revisions.ts';

export default defineCommand({
  description: 'Each line is `<build ID> <ref>`. A ref is `active` or `tags/<name>`.',
  examples: ['lore show-ref'],
  async run(_, context) {
    const { active, tags, pinned, generation } = context.repository().store.refs();
    const refs = [
      ...(active ? [{ name: 'active', buildId: `lore_${active}` }] : []),
      ...tags.map(({ name, build }) => ({ name: TAG_PREFIX + name, buildId: `lore_${build}` })),
    ];
    return { json: { refs, pinned, generation }, human: refs.map(({ name, buildId }) => `${buildId} ${name}`) };
  },
});
