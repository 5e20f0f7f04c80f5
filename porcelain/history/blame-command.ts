import { buildIdOf } from '../../objects/link.ts';
import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { blame } from '../../runtime/history/blame.ts';
import { findSource } from '../../runtime/sources/find-source.ts';
import { positionOf } from '../reading/citation.ts';
import { ancestorCells, ancestorFields, cutNote, lineageOf } from './lineage.ts';

export default defineCommand({
  description: 'Moving a section or renaming its file is no change to it.',
  arguments: [{ name: 'path', help: 'The source, as a citation names it' }],
  flags: { build: BUILD_FLAG },
  examples: ['lore blame docs/pricing.md'],
  async run(input, context) {
    const { store, objects } = context.repository();
    const build = await resolveBuild(store, input.text('build'));
    const { path } = await findSource(objects, build, input.argument(0));
    const lineage = lineageOf(store, build);
    const blamed = await blame(
      objects,
      lineage.map(({ link }) => link),
      path,
    );
    const parts = blamed.map(({ kind, locator, level }) => ({ kind, locator, origin: lineage[level] ?? lineage[0] }));
    const rows = parts.map(({ kind, locator, origin }) => {
      const name = kind === 'table' ? '(table)' : locator.headingPath?.join(' > ') || '(text under no heading)';
      return [
        ...ancestorCells(origin),
        positionOf(locator),
        origin.message ? `${name}  ${context.style.dim(`"${origin.message.split('\n')[0]}"`)}` : name,
      ];
    });
    return {
      json: {
        buildId: buildIdOf(build),
        path,
        sections: parts.map(({ origin, ...part }) => ({ ...part, ...ancestorFields(origin) })),
      },
      human:
        rows.length > 0
          ? [...columns(rows), ...cutNote(parts.map(({ origin }) => origin))]
          : [`${path} holds no text.`],
    };
  },
});
