import { type ChildProcess, fork } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { LoreError, newerFormat } from '../../../objects/errors.ts';
import type { EmbeddingProfile } from '../../../objects/kinds/embedding-profile.ts';
import { RECIPE } from '../../../runtime/semantic/recipe.ts';
import type { ModelSetup } from './model.ts';
import { isPackageInstalled, lackingFiles, modelFolder, PACKAGE, packageFolder } from './model-files.ts';

export interface Job {
  setup: ModelSetup;
  lead: string;
  text: string;
}

export type Reply = { vectors: Int8Array } | { failure: string };

const CHILD_SCRIPT = new URL(`./model-child${extname(import.meta.url)}`, import.meta.url);
const REPLY_MS = 120_000;
const IDLE_MS = 600_000;
/** A model that failed is not started again for every search. */
const RETRY_MS = 10_000;
/** One window is too little work for more. */
const MOST_THREADS = 4;

export const unavailable = (message: string, remediation = 'Run `lore enhance semantic`.'): LoreError =>
  new LoreError('LORE_E_ENVIRONMENT', message, remediation);

async function checkInstalled(profile: EmbeddingProfile): Promise<void> {
  if (profile.recipe > RECIPE) throw newerFormat('The embedding profile', profile.recipe, RECIPE);
  if (!isPackageInstalled()) throw unavailable(`${PACKAGE.name} is not installed on this machine.`);
  const [lacking] = await lackingFiles(profile);
  if (lacking) throw unavailable(`${lacking.path} of the model ${profile.modelId} is missing or damaged.`);
}

/** A model in a child process, so that native code can neither block a server nor bring it down. */
export class ModelProcess {
  readonly #setup: ModelSetup;
  #child: ChildProcess | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idleTimer: NodeJS.Timeout | undefined;
  #failure: { error: LoreError; until: number } | undefined;

  /** With zero `threads`, the machine decides. */
  constructor(profile: EmbeddingProfile, threads: number) {
    this.#setup = {
      profile,
      packageFolder: packageFolder(),
      modelFolder: modelFolder(profile),
      threads: threads || Math.min(availableParallelism(), MOST_THREADS),
    };
  }

  /** One vector for each window of `text`, end to end. Calls are served in turn. */
  embed(lead: string, text: string): Promise<Int8Array> {
    const result = this.#queue.then(() => this.#run({ setup: this.#setup, lead, text }));
    this.#queue = result.catch(() => {});
    return result;
  }

  stop(): void {
    clearTimeout(this.#idleTimer);
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  async #run(job: Job): Promise<Int8Array> {
    if (this.#failure && performance.now() < this.#failure.until) throw this.#failure.error;
    clearTimeout(this.#idleTimer);
    const reply = await ask(this.#child?.connected ? this.#child : await this.#start(), job);
    this.#idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
    if ('vectors' in reply) return reply.vectors;
    this.stop();
    const error = unavailable(
      `The model ${job.setup.profile.modelId} does not run: ${reply.failure.split('\n')[0]?.replace(/\.$/, '')}.`,
      `Delete ${job.setup.packageFolder}, and run \`lore enhance semantic\`.`,
    );
    this.#failure = { error, until: performance.now() + RETRY_MS };
    throw error;
  }

  async #start(): Promise<ChildProcess> {
    await checkInstalled(this.#setup.profile);
    const child = fork(CHILD_SCRIPT, {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('error', () => {}).unref();
    child.channel?.unref();
    this.#child = child;
    return child;
  }
}

/** Rejects unless the model is installed, intact and able to run. */
export async function tryModel(profile: EmbeddingProfile): Promise<void> {
  const model = new ModelProcess(profile, 1);
  await model.embed('', 'Does the model run?').finally(() => model.stop());
}

/** Its timer is all that keeps the parent alive for the child. */
function ask(child: ChildProcess, job: Job): Promise<Reply> {
  const { promise, resolve } = Promise.withResolvers<Reply>();
  const onDeath = () => resolve({ failure: 'its process ended' });
  const timer = setTimeout(() => resolve({ failure: `it gave no answer in ${REPLY_MS / 1000} s` }), REPLY_MS);
  child.on('message', resolve).on('exit', onDeath).on('error', onDeath);
  // A child that could not be started has no channel, and reports an error.
  if (child.connected) child.send(job, () => {});
  return promise.finally(() => {
    clearTimeout(timer);
    child.off('message', resolve).off('exit', onDeath).off('error', onDeath);
  });
}
