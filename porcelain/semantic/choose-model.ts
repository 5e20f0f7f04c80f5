import { resolve } from 'node:path';
import { type EmbeddingProfile, MODEL_ID } from '../../objects/kinds/embedding-profile.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { DEFAULT_HUB, folderSource, Hub, type ModelSource } from '../../targets/local/semantic/model-source.ts';
import { DEFAULT_PROFILE, profileOf } from '../../targets/local/semantic/profiles.ts';

export interface Wishes {
  model: string | undefined;
  revision: string | undefined;
  folder: string | undefined;
  offline: boolean;
  pooling: EmbeddingProfile['pooling'] | undefined;
  queryPrefix: string | undefined;
  passagePrefix: string | undefined;
}

export interface Choice {
  profile: EmbeddingProfile;
  /** Absent when there is nowhere to get the model from. */
  source: ModelSource | undefined;
}

const LOCAL = 'local';

async function pinModel(context: Context, wishes: Wishes, current: EmbeddingProfile | undefined): Promise<Choice> {
  const { model, revision, folder, offline } = wishes;
  const hub = offline ? undefined : new Hub(context.env.HF_ENDPOINT || DEFAULT_HUB, context.signal);
  const copy = folder === undefined ? undefined : folderSource(resolve(context.cwd, folder));
  const modelId = model ?? (current ?? DEFAULT_PROFILE).modelId;
  if (!MODEL_ID.test(modelId)) {
    throw invalidArgument(`--model cannot be "${modelId}".`, 'Write it as owner/name. A folder goes after --from.');
  }
  const known = [current, DEFAULT_PROFILE].find(
    (profile) => profile?.modelId === modelId && (revision ?? profile.revision) === profile.revision,
  );
  if (known) {
    const published = known.revision === LOCAL ? undefined : hub?.source(modelId, known.revision);
    return { profile: known, source: copy ?? published };
  }
  if (copy && revision !== undefined) {
    throw invalidArgument('The revision of a folder cannot be checked.', 'Leave out --revision or --from.');
  }
  if (copy) return { profile: await profileOf(copy, modelId, LOCAL), source: copy };
  if (!hub) throw invalidArgument(`Only the hub can describe ${modelId}.`, 'Leave out --offline, or add --from.');
  const commit = await hub.commitOf(modelId, revision ?? 'main');
  const source = hub.source(modelId, commit);
  return { profile: await profileOf(source, modelId, commit), source };
}

/** The model that is asked for, or else the project's, or else the default. It writes nothing. */
export async function chooseModel(
  context: Context,
  wishes: Wishes,
  current: EmbeddingProfile | undefined,
): Promise<Choice> {
  const { profile, source } = await pinModel(context, wishes, current);
  const { queryPrefix: heldQuery, passagePrefix: heldPassage, ...rest } = profile;
  const { pooling = profile.pooling, queryPrefix = heldQuery, passagePrefix = heldPassage } = wishes;
  return {
    profile: { ...rest, pooling, ...(queryPrefix && { queryPrefix }), ...(passagePrefix && { passagePrefix }) },
    source,
  };
}
