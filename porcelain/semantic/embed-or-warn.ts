import type { Link } from '../../objects/link.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { embedBuild } from '../../plumbing/embed.ts';
import { isUnavailable } from '../../runtime/semantic/interpret.ts';

/** A build is whole without its vectors, so a missing model adds to `warnings` and fails nothing. */
export async function embedOrWarn(context: Context, build: Link<'build'>, warnings: string[]): Promise<number> {
  try {
    return await embedBuild(context.repository(), build, context);
  } catch (error) {
    if (context.signal.aborted) context.note('The build is made. `lore build` goes on embedding where this stopped.');
    if (!isUnavailable(error)) throw error;
    warnings.push(`Search matches only words for now. ${error.message} ${error.remediation}`);
    return 0;
  }
}
