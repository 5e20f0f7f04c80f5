import { EXIT, LoreError } from '../../objects/errors.ts';
import { shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../command/command.ts';
import { counted } from '../command/wording.ts';
import { checkStore, type Problem, repairStore } from '../fsck.ts';

function problemLine({ code, message, buildId, path }: Problem): string {
  const neededBy = buildId ? ` Needed by ${shortBuildId(buildId)}${path ? `:${path}` : ''}.` : '';
  return `${code} ${message}${neededBy}`;
}

function failureOf(problems: Problem[]): LoreError {
  const step = problems.every(({ buildId }) => buildId)
    ? '`lore build` makes again what the sources still give. Fetch the other builds again (`lore pull --all`), or `lore prune` them.'
    : 'Run `lore fsck --repair`.';
  return new LoreError('LORE_E_STORE_DAMAGED', `Found ${counted(problems.length, 'problem')}.`, step);
}

export default defineCommand({
  description: 'Reads every object of every build. Exits with 2 if anything is damaged or missing.',
  flags: { repair: { help: 'First mend refs, log, packs and indexes, as far as that needs no sources' } },
  examples: ['lore fsck', 'lore fsck --repair && lore build'],
  async run(input, context) {
    const repository = context.repository();
    const repairs = input.has('repair') ? await repairStore(repository, context) : [];
    const report = await checkStore(repository, context);
    const error = report.problems.length > 0 ? failureOf(report.problems) : undefined;
    const checked = `Checked ${counted(report.objects, 'object')} in ${counted(report.builds, 'build')}.`;
    const verdict = error ? `${error.message} ${error.remediation}` : 'Nothing is damaged.';
    return {
      json: { ok: !error, ...report, repairs, error },
      human: [...repairs.map((repair) => `${repair}.`), ...report.problems.map(problemLine), `${checked} ${verdict}`],
      exitCode: error ? EXIT.integrity : 0,
    };
  },
});
