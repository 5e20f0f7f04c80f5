import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { openBuild } from './open-build.ts';

const FROM_ONE = { min: 1 };

function parseLines(text: string | undefined) {
  if (text === undefined) return undefined;
  const [, start, dash, end] = /^(\d+)(-?)(\d*)$/.exec(text) ?? [];
  if (!start) throw invalidArgument(`--lines cannot be "${text}".`, 'Write it as 10-20, 10- or 10.');
  return { start: Number(start), end: end || !dash ? Number(end || start) : undefined };
}

export default defineCommand({
  description: 'The text comes from the build, not from the file as it is now.',
  arguments: [{ name: 'path', help: 'The source, as a citation names it' }],
  flags: {
    lines: { value: 'A-B', help: 'Only these lines' },
    heading: { value: 'title', repeatable: true, help: 'Only this section; repeat it to give a heading path' },
    page: { value: 'number', help: 'Only this page' },
    slide: { value: 'number', help: 'Only this slide' },
    cell: { value: 'number', help: 'Only this cell of a notebook' },
    turn: { value: 'number', help: 'Only this turn of a conversation' },
    around: { value: 'count', help: 'With --turn: add this many turns on each side' },
    sheet: { value: 'name', help: 'Only this sheet' },
    build: BUILD_FLAG,
  },
  brief: true,
  examples: ['lore read docs/pricing.md --lines 10-20', 'lore read report.pdf --page 3 --build active~1'],
  async run(input, context) {
    const request = {
      path: input.argument(0),
      lines: parseLines(input.text('lines')),
      heading: input.has('heading') ? input.list('heading') : undefined,
      page: input.integer('page', FROM_ONE),
      slide: input.integer('slide', FROM_ONE),
      cell: input.integer('cell', FROM_ONE),
      turn: input.integer('turn', FROM_ONE),
      around: input.integer('around', { min: 0 }),
      sheet: input.text('sheet'),
    };
    const { runtime } = await openBuild(context, input.text('build'));
    const source = await runtime.readSource(request);
    if (source.modelWritten) context.note('This source is model-written.');
    return { json: source, human: source.text };
  },
});
