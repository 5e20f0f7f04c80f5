import { EXIT } from '../../objects/errors.ts';
import { withCandidate } from '../../plumbing/candidate.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { lintWiki, type Problem } from '../../plumbing/wiki/lint.ts';
import { Sources } from '../../plumbing/wiki/sources.ts';
import { openGraph } from './open-graph.ts';

export default defineCommand({
  description:
    'Checks the files as they are now. Lines whose cited text has changed or gone, and broken links, are errors, and ' +
    `make it exit with ${EXIT.integrity}. Orphans and lines with no source are warnings.`,
  flags: { strict: { help: 'Fail on warnings too' } },
  examples: ['lore wiki lint', 'lore wiki lint --strict --json'],

  async run(input, context) {
    const { wiki, graph } = await openGraph(context);
    const problems = await withCandidate(context.repository(), context, async ({ objects, build }) =>
      lintWiki(wiki, graph, await Sources.of(objects, build, wiki.folder.path)),
    );
    const errors = problems.filter(({ severity }) => severity === 'error').length;
    const ok = (input.has('strict') ? problems.length : errors) === 0;
    const { bold, red, yellow } = context.style;
    const lineOf = ({ path, line, severity, message, fix }: Problem) =>
      `${bold(`${path}:${line}`)}: ${(severity === 'error' ? red : yellow)(severity)}: ${message} ${fix}`;
    const articles = wiki.articles.length;
    return {
      json: { ok, articles, problems },
      human: [
        ...problems.map(lineOf),
        `${counted(errors, 'error')} and ${counted(problems.length - errors, 'warning')} in ${counted(articles, 'article')}.`,
      ],
      exitCode: ok ? 0 : EXIT.integrity,
    };
  },
});
