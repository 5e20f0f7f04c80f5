import { CAPABILITIES } from '../../objects/kinds/build.ts';
import { shortBuildId } from '../../objects/link.ts';
import { BUILD_FLAG, defineCommand, YES_FLAG } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { columns, counted, formatBytes } from '../../plumbing/command/wording.ts';
import { isPinned } from './choose-build.ts';
import { deploy } from './deploy.ts';
import { withTarget } from './open-target.ts';
import { planOnTarget } from './plan-on-target.ts';
import { RECEIPT_ID, type Receipt, Receipts } from './receipts.ts';
import { findTarget, TARGET_ARGUMENT } from './target-file.ts';

const CHECKS = { search: 'search', sourceRead: 'source read', tableQuery: 'table query', tests: 'lore test' } as const;

function receiptRows({ verification, usage, endpoint }: Receipt): string[][] {
  const passed = Object.entries(verification ?? {}).filter(([, outcome]) => outcome === 'passed');
  const names = Object.entries(CHECKS).filter(([check]) => passed.some(([name]) => name === check));
  const { apiCalls = 0, bytesSent = 0, rowsWritten = 0 } = usage ?? {};
  return [
    ['Endpoint', endpoint],
    ['Verified', [...names.map(([, name]) => name), 'public endpoint'].join(', ')],
    [
      'Cost',
      `${formatBytes(bytesSent)} sent, ${counted(apiCalls, 'API call')}, ${counted(rowsWritten, 'row')} written`,
    ],
  ];
}

export default defineCommand({
  description:
    'Shows a plan, builds if the sources changed, sends what the target lacks, verifies it there, and then activates it. Until then the old build serves.',
  arguments: [TARGET_ARGUMENT, { name: 'receipt', optional: true, help: 'With --resume (default: the latest)' }],
  flags: {
    'dry-run': { help: 'Only show the plan' },
    'no-build': { help: 'Deploy the active build even if the sources have changed' },
    build: BUILD_FLAG,
    yes: YES_FLAG,
    resume: { help: 'Finish a deploy that failed or was interrupted' },
    'allow-capability-loss': {
      value: 'capability',
      repeatable: true,
      choices: CAPABILITIES,
      help: 'Deploy although the target lacks this',
    },
    'include-transcripts': { help: 'Deploy a build even if it holds transcripts' },
    'skip-tests': { help: 'Do not run lore.test.yaml' },
    repair: { help: 'Send everything again, and then drop every other build from the target' },
  },
  examples: [
    'lore deploy',
    'lore deploy cloudflare --dry-run',
    'lore deploy cloudflare --yes --no-build',
    'lore deploy --resume',
  ],
  async run(input, context) {
    const [first, second] = input.arguments;
    const [name, receiptId] =
      second === undefined && RECEIPT_ID.test(first ?? '') ? [undefined, first] : [first, second];
    if (receiptId !== undefined && !input.has('resume'))
      throw invalidArgument(`"${receiptId}" is one argument too many.`, 'Name a receipt only with --resume.');
    if (input.has('resume') && input.has('build'))
      throw invalidArgument('--resume deploys the build of its receipt.', 'Leave out --build.');
    const { root } = context.repository();
    const resumed = input.has('resume')
      ? new Receipts(root, findTarget(root, name).name).toResume(receiptId)
      : undefined;
    // A deploy that failed while it was planning has changed nothing, and has no receipt.
    if (input.has('resume') && !resumed) context.note('No deploy is unfinished, so this is a new one.');
    const options = {
      revision: resumed?.buildId ?? input.text('build'),
      noBuild: input.has('no-build'),
      yes: input.has('yes') || resumed !== undefined,
      skipTests: input.has('skip-tests'),
      repair: resumed?.repair ?? input.has('repair'),
      allowedLosses: [...input.list('allow-capability-loss'), ...(resumed?.capabilitiesLost ?? [])],
      // A receipt is written only once its build has been cleared to leave.
      send: { signal: context.signal, includeTranscripts: input.has('include-transcripts') || resumed !== undefined },
      resumed,
    };
    if (input.has('dry-run')) return planOnTarget(context, name, options);

    return withTarget(context, name, async (target, record) => {
      const { receipt, receiptPath, plan } = await deploy(context, target, record, options);
      const { buildId, previousBuildId } = receipt;
      const replaced =
        previousBuildId === buildId
          ? ' (active already)'
          : previousBuildId && `, in place of ${shortBuildId(previousBuildId)}`;
      const pinned = isPinned(context, buildId);
      return {
        json: { ...receipt, pinned, plan },
        human: [
          ...columns([
            ['Deployed', `${context.style.bold(shortBuildId(buildId))} to ${record.name}${replaced ?? ''}`],
            ...(pinned ? [['Pinned', 'yes, so changes to the sources were left out; `lore build` ends the pin']] : []),
            ...receiptRows(receipt),
            ['Receipt', receiptPath],
          ]),
          ...(record.local ? [`The endpoint answers while \`lore target serve ${record.name}\` runs.`] : []),
        ],
      };
    });
  },
});
