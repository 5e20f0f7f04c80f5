import { isUnavailable } from '../../runtime/semantic/interpret.ts';
import { tryModel } from '../../targets/local/semantic/model-process.ts';
import type { CheckContext, Finding } from '../setup/check.ts';

/** Says nothing of a project without semantic search. A broken `lore.yaml` is another check's to report. */
export async function checkSemantic({ repository }: CheckContext): Promise<Finding | undefined> {
  const profile = (await repository?.project().catch(() => undefined))?.settings.semantic;
  if (!profile) return undefined;
  try {
    await tryModel(profile);
    return { status: 'ok', message: `${profile.modelId} is verified, and runs` };
  } catch (error) {
    if (!isUnavailable(error)) throw error;
    return { status: 'warn', message: `Search matches only words. ${error.message}`, remediation: error.remediation };
  }
}
