import { shortBuildId } from '../../objects/link.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { type ImportOptions, importBuilds } from '../../plumbing/exchange/import.ts';
import { remoteSource } from '../../targets/cloudflare/deploy/packs.ts';
import { resolveOnTarget } from '../../targets/cloudflare/deploy/revisions.ts';
import { readState } from '../../targets/cloudflare/deploy/state.ts';
import { activationLine } from '../exchange/wording.ts';
import { withTarget } from './open-target.ts';

interface PullOptions extends ImportOptions {
  revision?: string | undefined;
  all: boolean;
  trust: string[];
}

/** What comes back is checked like any build from outside. */
export function pullFromTarget(context: Context, name: string, options: PullOptions): Promise<Outcome> {
  if (options.trust.length > 0)
    throw invalidArgument('A target stores no signatures.', 'Leave out --trust, and name the build by its ID.');
  return withTarget(context, name, async (target) => {
    const repository = context.repository();
    const { state, packs } = await readState(target.database, { withPacks: true });
    const delivery = {
      head: resolveOnTarget(state, options.revision ?? 'active'),
      builds: options.all ? state.builds.map(({ id }) => resolveOnTarget(state, id)) : [],
      source: remoteSource(target, packs),
      message: `Pulled from ${name}`,
    };
    const result = await repository.exclusive(context, (transaction) =>
      importBuilds(repository, transaction, delivery, { ...options, activate: options.activate ?? true }),
    );
    const shown = context.style.bold(shortBuildId(result.buildId));
    const line = result.changed
      ? `Pulled ${shown} from ${name} (${counted(result.objects, 'new object')}).`
      : `Nothing is new on ${name}, which has ${shown}.`;
    return { json: { remote: name, ...result }, human: [line, activationLine(context.style, result)] };
  });
}
