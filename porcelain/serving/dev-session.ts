import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { buildIdOf, Link, withoutBuildPrefix } from '../../objects/link.ts';
import { readVariable } from '../../plumbing/environment.ts';
import type { Repository } from '../../plumbing/repository.ts';
import type { Host } from '../../runtime/api/host.ts';
import type { SourceState } from '../../runtime/contracts/common.ts';
import { Builder } from './builder.ts';
import type { WatcherState } from './builder-protocol.ts';
import { localHost, type Verdict } from './local-host.ts';
import { verdictFrom } from './policies.ts';
import type { BuildSettings, Failure, Report } from './reconciler.ts';

const REFS_POLL_MS = 200;
/** How long a request waits to learn the source state of a build that has only just become active. */
const VERDICT_WAIT_MS = 250;
/** The periodic pass rests this many times as long as it ran, so that it never takes much of a core. */
const REST_FACTOR = 20;
const LONGEST_REST_MS = 120_000;

export interface DevState {
  buildId: string | null;
  pinned: boolean;
  sourceState: SourceState;
  /** Changed files are being parsed. */
  building: boolean;
  /** Why the last rebuild failed, until one succeeds. */
  failure: Failure | null;
  watcher: WatcherState;
}

export interface DevEvent {
  /** `activated`: by this session or by any other command. `changed`: any other part of the state. */
  type: 'activated' | 'failed' | 'changed';
  state: DevState;
}

/** Watches a project, keeps its active build current, and tells listeners what happens. */
export class DevSession {
  readonly repository: Repository;
  readonly builder: Builder;
  readonly host: Host;
  readonly #intervalMs: number;
  readonly #listeners = new Set<(event: DevEvent) => void>();
  readonly #started = Promise.withResolvers<void>();
  #state: DevState = {
    buildId: null,
    pinned: false,
    sourceState: 'unknown',
    building: false,
    failure: null,
    watcher: { state: 'starting' },
  };
  #checking: Promise<unknown> | undefined;
  #reported: Promise<unknown> | undefined;
  #nextPeriodicPass = Number.POSITIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;

  constructor(repository: Repository, settings: BuildSettings = {}) {
    this.repository = repository;
    this.#intervalMs = readVariable(repository.env, 'LORE_REVALIDATE_INTERVAL_MS');
    this.builder = new Builder({ ...settings, root: repository.root, env: repository.env, watch: true })
      .on('watcher', (watcher) => this.#update({ watcher }))
      .on('progress', (stage) => stage === 'Parsing' && this.#update({ building: true }))
      .on('report', ({ failure = null }) => this.#update({ failure, building: false }));
    this.host = localHost(repository, {
      prepare: () => this.#started.promise,
      judge: (build, isActive) => this.#judge(build, isActive),
    });
  }

  get state(): DevState {
    return this.#state;
  }

  /** Gives the function that ends the subscription. */
  subscribe(listener: (event: DevEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Starts to watch, and reconciles the sources once. Requests are held until then. */
  async start(): Promise<Report> {
    const report = await this.builder.reconcile();
    this.#nextPeriodicPass = performance.now() + this.#intervalMs;
    this.#timer = setInterval(() => this.#tick(), REFS_POLL_MS).unref();
    this.#started.resolve();
    return report;
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.builder.stop();
  }

  #verdict(build: Link<'build'>): Verdict {
    const { latest } = this.builder;
    if (!latest) return { sourceState: 'unknown' };
    const verdict = verdictFrom(latest, build);
    if (!this.#state.building) return verdict;
    return { ...verdict, sourceState: latest.build === build.id ? 'dirty' : 'unknown' };
  }

  async #judge(build: Link<'build'>, isActive: boolean): Promise<Verdict> {
    const isReported = () => this.builder.latest?.build === build.id;
    if (!isActive || isReported()) return this.#verdict(build);
    // The builder moves the ref just before it reports. If another command moved it, a pass must be asked for.
    await this.#nextReport();
    return isReported() ? this.#verdict(build) : { sourceState: 'unknown' };
  }

  #nextReport(): Promise<unknown> {
    if (!this.#state.building) this.#check();
    this.#reported ??= Promise.race([once(this.builder, 'report'), sleep(VERDICT_WAIT_MS)]).finally(() => {
      this.#reported = undefined;
    });
    return this.#reported;
  }

  #check(): void {
    const began = performance.now();
    this.#checking ??= this.builder
      .reconcile()
      .catch(() => undefined)
      .then(() => {
        const now = performance.now();
        this.#nextPeriodicPass =
          now + Math.max(this.#intervalMs, Math.min(REST_FACTOR * (now - began), LONGEST_REST_MS));
        this.#checking = undefined;
      });
  }

  #tick(): void {
    this.#update({});
    const { buildId, building } = this.#state;
    if (building) return;
    const isUnreported = buildId !== null && withoutBuildPrefix(buildId) !== this.builder.latest?.build;
    if (isUnreported || performance.now() >= this.#nextPeriodicPass) this.#check();
  }

  /** Refs that cannot be read leave the state as it was: the next pass and each request report the damage. */
  #active(): Partial<DevState> {
    try {
      const { active, pinned } = this.repository.store.refs();
      if (active === undefined) return { buildId: null, pinned, sourceState: 'unknown' };
      const link = new Link('build', active);
      const sourceState = this.builder.latest?.build === active ? this.#verdict(link).sourceState : 'unknown';
      return { buildId: buildIdOf(link), pinned, sourceState };
    } catch {
      return {};
    }
  }

  #update(change: Partial<DevState>): void {
    const before = this.#state;
    this.#state = { ...before, ...change };
    const state = { ...this.#state, ...this.#active() };
    this.#state = state;
    if (isDeepStrictEqual(before, state)) return;
    const hasFailed = state.failure && !isDeepStrictEqual(state.failure, before.failure);
    const type = state.buildId !== before.buildId ? 'activated' : hasFailed ? 'failed' : 'changed';
    for (const listener of this.#listeners) listener({ type, state });
  }
}
