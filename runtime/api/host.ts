import type { Capability } from '../../objects/kinds/build.ts';
import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import type { SourceState } from '../contracts/common.ts';
import type { Notice } from '../contracts/search.ts';
import type { LoreRuntime } from '../runtime.ts';

/** One build, held for the length of one request. */
export interface OpenBuild {
  link: Link<'build'>;
  objects: Objects;
  runtime: LoreRuntime;
  sourceState: SourceState;
  active: boolean;
  /** It is active by a rollback or an explicit activation, so edits to the sources do not replace it. */
  pinned: boolean;
  /** What the target can do, where that is not all that a build may have. */
  capabilities?: Capability[] | undefined;
  /** Added to every result of this build. */
  notices?: Notice[] | undefined;
}

/** IDs here are bare: 64 hex digits. */
export interface ServedHistory {
  /** The active build first, so `stack[n]` is `active~n`. */
  stack: string[];
  /** Only the builds that were once active, newest first. No other is ever served. */
  builds: { id: string; time: string; message?: string | undefined; tags: string[] }[];
}

/** What a target supplies to be served over REST and MCP. */
export interface Host {
  history(): Promise<ServedHistory>;
  /** Without an argument, the build that is active at this instant. An argument always comes from `history`. */
  open(build?: Link<'build'>): Promise<OpenBuild>;
}
