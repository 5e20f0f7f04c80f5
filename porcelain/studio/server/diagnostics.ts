import type { Link } from '../../../objects/link.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { readSuite } from '../../../plumbing/context-tests/suite.ts';
import type { Repository } from '../../../plumbing/repository.ts';
import type { Task } from '../../../plumbing/task.ts';
import { runContextTests } from '../../../runtime/expectations/run.ts';
import { surveyClients } from '../../connect/client-check.ts';
import { commandLine } from '../../connect/machine.ts';
import { Receipts } from '../../deploy/receipts.ts';
import { findTarget, targetNames } from '../../deploy/target-file.ts';
import { runChecks } from '../../setup/check.ts';
import type { ClientState, Results, TargetState } from '../protocol.ts';

const lore = (...args: string[]) => commandLine({ command: 'lore', args });

export async function runDoctor(repository: Repository, { signal }: Task): Promise<Results['checks']> {
  const { CHECKS } = await import('../../setup/checks.ts');
  const checks = await runChecks(CHECKS, { repository, env: repository.env, signal });
  const platform = `${process.platform}-${process.arch}`;
  return { version: manifest.version, node: process.versions.node, platform, checks };
}

export async function runTests(repository: Repository, build: Link<'build'>, task: Task): Promise<Results['tests']> {
  const suite = await readSuite(repository.root);
  if (!suite?.tests.length) return { report: null };
  return { report: await runContextTests(await repository.runtime(build, 'unknown'), suite, task.signal) };
}

/** From this project's own records. No target is contacted. */
function describeTarget(root: string, name: string): TargetState {
  const { local, url } = findTarget(root, name);
  const receipt = new Receipts(root, name).latest();
  const lastDeploy = receipt && {
    buildId: receipt.buildId,
    state: receipt.state,
    time: receipt.deployedAt ?? receipt.startedAt,
    error: receipt.error?.message,
  };
  return { name, local, url, lastDeploy };
}

export async function listIntegrations(repository: Repository, { signal }: Task): Promise<Results['integrations']> {
  const { root, env } = repository;
  const clients = (await surveyClients(root, { env, signal })).map(({ client, finding }): ClientState => {
    const sound = finding?.isConnected ? 'connected' : 'installed';
    const state = !finding ? 'absent' : finding.status === 'ok' ? sound : 'faulty';
    return { id: client.id, title: client.title, state, finding, command: lore('connect', client.id, '--cwd', root) };
  });
  return {
    clients,
    targets: targetNames(root).map((name) => describeTarget(root, name)),
    mcpCommand: lore('mcp', '--project', root, '--ensure-current'),
  };
}
