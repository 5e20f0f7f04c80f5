import manifest from '../../package.json' with { type: 'json' };
import { defineCommand } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { type CheckResult, runChecks } from './check.ts';
import { CHECKS } from './checks.ts';

function resultLines(style: Style, { name, status, message, remediation }: CheckResult): string[] {
  const colour = { ok: style.green, warn: style.yellow, fail: style.red }[status];
  return [
    `${colour(status.padEnd(4))}  ${name.padEnd(12)} ${message}`,
    ...(remediation ? [' '.repeat(19) + remediation] : []),
  ];
}

export default defineCommand({
  description: 'It changes nothing, and exits with 0 unless a check fails.',
  flags: { ci: { help: 'Check only what a build needs: no clients, ports or watcher' } },
  examples: ['lore doctor', 'lore doctor --ci --json'],
  async run(input, context) {
    const repository = context.projectRoot() === undefined ? undefined : context.repository();
    const wanted = CHECKS.filter(({ workstation }) => !workstation || !input.has('ci'));
    const results = await runChecks(wanted, { repository, env: context.env, signal: context.signal });
    const exitCode = results.find(({ status }) => status === 'fail')?.exitCode ?? 0;
    const [version, node, platform] = [manifest.version, process.versions.node, `${process.platform}-${process.arch}`];
    return {
      json: { ok: exitCode === 0, version, node, platform, checks: results.map(({ exitCode: _, ...check }) => check) },
      human: [
        `Lorepack ${version} on Node ${node}, ${platform}`,
        ...results.flatMap((one) => resultLines(context.style, one)),
      ],
      exitCode,
    };
  },
});
