import type { Environment } from '../environment.ts';
import type { Repository } from '../repository.ts';
import type { Task } from '../task.ts';

/** Each leaves its text as it is when colour is off. */
export type Style = Record<'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan', (text: string) => string>;

/** All that a command may use of the process around it. It is also the `Task` to hand to long operations. */
export interface Context extends Task {
  /** Resolve every path that a person typed against this, never against `process.cwd()`. */
  readonly cwd: string;
  readonly env: Environment;
  readonly json: boolean;
  /** For standard output. */
  readonly style: Style;
  /** Aborted by the first Ctrl-C or SIGTERM. */
  readonly signal: AbortSignal;
  readonly progress: NonNullable<Task['progress']>;
  /** Ends any progress line, for a command that goes on with nothing to say. */
  readonly endProgress: () => void;
  /** Prints a remark on standard error, and ends any progress line. */
  readonly note: (message: string) => void;
  /** A remark that only `--verbose` shows. */
  readonly detail: (message: string) => void;
  /** The project at or above `cwd`, or else the one below on which `lore dev` was last started from there. */
  projectRoot(): string | undefined;
  /** That project. The shell closes it. */
  repository(): Repository;
  /** Writes to standard output, for a command that streams. Resolves when more may be written. */
  write(output: string | Uint8Array): Promise<void>;
  /** Resolves on a yes. Rejects on a no, and where there is no terminal to ask at. */
  confirm(question: string): Promise<void>;
}
