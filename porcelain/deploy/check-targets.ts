import { counted } from '../../plumbing/command/wording.ts';
import { Wrangler } from '../../targets/cloudflare/wrangler.ts';
import type { CheckContext, Finding } from '../setup/check.ts';
import { Receipts } from './receipts.ts';
import { findTarget, type TargetRecord, targetNames } from './target-file.ts';

const warn = (message: string, remediation: string): Finding => ({ status: 'warn', message, remediation });

function faultOf(root: string, { name, local }: TargetRecord, env: CheckContext['env']): Finding | undefined {
  const hasWrangler = new Wrangler(env).isInstalled;
  if (local && !hasWrangler) {
    const remediation = `Run \`lore target add cloudflare --local --name ${name}\`, which installs it.`;
    return warn(`The target ${name} needs wrangler, which is not installed.`, remediation);
  }
  if (!hasWrangler && !env.CLOUDFLARE_API_TOKEN?.trim()) {
    const remediation = `Set CLOUDFLARE_API_TOKEN, or log in with \`lore target add cloudflare --name ${name}\`.`;
    return warn(`There are no credentials for the target ${name}.`, remediation);
  }
  const unfinished = new Receipts(root, name).toResume(undefined);
  return unfinished && warn(`The last deploy to ${name} has not finished.`, `Run \`lore deploy ${name} --resume\`.`);
}

/** Reads only this machine. `lore target status` asks the target itself. */
export async function checkTargets({ repository, env }: CheckContext): Promise<Finding | undefined> {
  const names = repository ? targetNames(repository.root) : [];
  if (!repository || names.length === 0) return undefined;
  const { root } = repository;
  const fault = names.map((name) => faultOf(root, findTarget(root, name), env)).find(Boolean);
  return fault ?? { status: 'ok', message: `${counted(names.length, 'target')}, not contacted: ${names.join(', ')}` };
}
