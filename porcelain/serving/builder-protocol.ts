import type { Environment } from '../../plumbing/environment.ts';
import type { BuildSettings, Report } from './reconciler.ts';

export interface BuilderSetup extends BuildSettings {
  root: string;
  env: Environment;
  /** Whether file events start passes too. */
  watch: boolean;
}

export interface WatcherState {
  /** `polling`: file events are not to be had, so only the periodic pass finds changes. */
  state: 'starting' | 'watching' | 'polling';
  reason?: string;
}

export type ToBuilder = { type: 'reconcile'; ticket: number } | { type: 'stop' };

export type FromBuilder =
  /** It answers every request up to `ticket`. */
  | { type: 'report'; report: Report; ticket: number }
  | { type: 'progress'; stage: string; done: number; total: number | undefined }
  | { type: 'note'; message: string }
  | { type: 'watcher'; watcher: WatcherState };
