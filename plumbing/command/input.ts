import { LoreError } from '../../objects/errors.ts';

export const invalidArgument = (message: string, remediation: string): LoreError =>
  new LoreError('LORE_E_INVALID_ARGUMENT', message, remediation);

export interface Range {
  min?: number;
  max?: number;
}

/** Takes decimal digits only. `name` says where the text came from. */
export function wholeNumber(name: string, text: string, { min = 0, max }: Range = {}): number {
  const number = /^\d{1,15}$/.test(text) ? Number(text) : Number.NaN;
  if (number >= min && number <= (max ?? number)) return number;
  const range = max === undefined ? `of ${min} or more` : `from ${min} to ${max}`;
  throw invalidArgument(`${name} must be a whole number ${range}, not "${text}".`, 'Correct it and try again.');
}

/** A command line that the shell has checked against its command. */
export class Input<FlagName extends string = string> {
  readonly arguments: string[];
  readonly #flags: ReadonlyMap<string, string[]>;

  constructor(args: string[], flags: ReadonlyMap<string, string[]>) {
    this.arguments = args;
    this.#flags = flags;
  }

  /** For an argument that is not optional. */
  argument(position: number): string {
    const argument = this.arguments[position];
    if (argument === undefined) throw new TypeError(`Argument ${position} is not declared as required`);
    return argument;
  }

  has(name: FlagName): boolean {
    return this.#flags.has(name);
  }

  text(name: FlagName): string | undefined {
    return this.#flags.get(name)?.at(-1);
  }

  list(name: FlagName): string[] {
    return this.#flags.get(name) ?? [];
  }

  integer(name: FlagName, range?: Range): number | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : wholeNumber(`--${name}`, text, range);
  }

  /** `choices` must be those that the flag declares. */
  choice<Choice extends string>(name: FlagName, choices: readonly Choice[]): Choice | undefined {
    return choices.find((choice) => choice === this.text(name));
  }
}
