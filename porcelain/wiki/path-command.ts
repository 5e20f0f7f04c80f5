import { LoreError } from '../../objects/errors.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { openGraph } from './open-graph.ts';

export default defineCommand({
  description: 'Follows links in either direction, through articles and notes. Links such as `[[it]]` do not count.',
  arguments: [
    { name: 'from', help: 'An article or a note, by name, title, alias or path' },
    { name: 'to', help: 'Another' },
  ],
  examples: ['lore wiki path "Refund window" shipping'],

  async run(input, context) {
    const { wiki, graph } = await openGraph(context);
    const [from, to] = [graph.require(input.argument(0)), graph.require(input.argument(1))];
    const paths = graph.edges.path(from, to, 'both');
    if (!paths)
      throw new LoreError('LORE_E_NOT_FOUND', `No links lead from ${from} to ${to}.`, 'Link one to the other.');

    const byModel = new Set(wiki.articles.filter((one) => one.modelWritten).map(({ file }) => wiki.pathOf(file)));
    const steps = paths.map((path, at) => {
      const isForward = graph.edges.incoming(path).some((edge) => edge.from === paths[at - 1]);
      const direction = at === 0 ? undefined : isForward ? ('forward' as const) : ('backward' as const);
      return { path, direction, modelWritten: byModel.has(path) };
    });
    const arrows = { forward: '-> ', backward: '<- ' };
    const lines = steps.map(
      ({ path, direction, modelWritten }) =>
        `${direction ? arrows[direction] : '   '}${path}${modelWritten ? context.style.dim(' (model-written)') : ''}`,
    );
    return {
      json: { from, to, links: steps.length - 1, steps },
      human: [...lines, `${counted(steps.length - 1, 'link')}.`],
    };
  },
});
