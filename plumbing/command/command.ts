import type { Context } from './context.ts';
import type { Input } from './input.ts';

export interface Argument {
  name: string;
  help: string;
  optional?: boolean;
  /** Takes all that is left. Only the last argument may. */
  variadic?: boolean;
  /** What shells offer for it. By default, revisions if it is named `revision`, and otherwise paths. */
  suggestions?: readonly string[] | 'revisions';
}

export interface Flag {
  help: string;
  /** What help calls the flag's value. A flag without one is a switch. */
  value?: string;
  short?: string;
  repeatable?: boolean;
  choices?: readonly string[];
}

/** One result in both forms. The shell prints one of them. */
export interface Outcome {
  json: unknown;
  /** Lines, or a string that is written exactly as it is. */
  human: string[] | string;
  exitCode?: number;
}

/** A handler returns or throws. It never exits and never renders an error: the shell does both. */
export interface Command<FlagName extends string = string> {
  /** What help says after the summary. */
  description?: string;
  arguments?: Argument[];
  flags?: Record<FlagName, Flag>;
  /** The arguments are a person's words, so `-word` is one of them and no flag. */
  freeText?: boolean;
  /** It is soon done and writes only through the shell, which can then skip setting up Node's streams. */
  brief?: boolean;
  examples: string[];
  /** Gives nothing when it has written its own output. */
  run(input: Input<FlagName>, context: Context): Promise<Outcome | undefined>;
}

/** Lets the type checker hold a handler to the flags that its command declares. */
export const defineCommand = <FlagName extends string = never>(command: Command<FlagName>): Command<FlagName> =>
  command;

export const BUILD_FLAG: Flag = { value: 'revision', help: 'Use this build instead of the active one' };
export const TARGET_FLAG: Flag = { value: 'name', help: 'Act on this deployment target instead of the project' };
export const YES_FLAG: Flag = { short: 'y', help: 'Go ahead without asking' };
