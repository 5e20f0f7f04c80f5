import { parseArgs } from 'node:util';
import type { Command, Flag } from '../../plumbing/command/command.ts';
import { Input, invalidArgument } from '../../plumbing/command/input.ts';
import { closest } from './closest.ts';

export const GLOBAL_FLAGS: Record<string, Flag> = {
  json: { help: 'Print the result as JSON, and nothing else, on standard output' },
  verbose: { help: 'Show details of each stage' },
  'no-color': { help: 'Print without colour, as NO_COLOR does' },
  cwd: { value: 'path', help: 'Run as if started in this folder' },
  help: { short: 'h', help: 'Show help' },
};

/** No real argument holds a NUL, so one can mark text that only looks like a flag. */
const TEXT_MARK = '\0';
const unmarked = (text: string): string => (text.startsWith(TEXT_MARK) ? text.slice(1) : text);

function isText(argument: string, flags: Record<string, Flag>, freeText: boolean): boolean {
  if (/^-[^=]*\s/.test(argument)) return true;
  if (!freeText || !argument.startsWith('-') || argument === '--' || /^--[a-z]/.test(argument)) return false;
  return !Object.values(flags).some(({ short }) => short && argument === `-${short}`);
}

function tokenise(argv: string[], flags: Record<string, Flag>, freeText: boolean) {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, short }]) => [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), ...(short && { short }) },
    ]),
  );
  const args = argv.map((argument) => (isText(argument, flags, freeText) ? TEXT_MARK + argument : argument));
  return parseArgs({ args, options, strict: false, tokens: true }).tokens;
}

/** What is wrong with one use of a flag, if anything. */
function faultOf(flag: Flag, value: string | undefined, earlier: string[] | undefined): string | undefined {
  if (!flag.value) return value === undefined ? undefined : 'takes no value';
  if (value === undefined) return `needs a value: <${flag.value}>`;
  if (earlier && !flag.repeatable) return 'is given twice';
  if (flag.choices && !flag.choices.includes(value)) return `must be one of ${flag.choices.join(', ')}, not "${value}"`;
  return undefined;
}

/**
 * Checks `argv`, which no longer holds the command's name, against what the command declares.
 * See lore:decision/0007.
 */
export function parseCommandLine(name: string, command: Command, argv: string[]): Input {
  const flags = { ...GLOBAL_FLAGS, ...command.flags };
  const known = new Map(Object.entries(flags));
  const seeHelp = `Run \`lore ${name} --help\`.`;
  const [args, given] = [[] as string[], new Map<string, string[]>()];

  for (const token of tokenise(argv, flags, command.freeText ?? false)) {
    if (token.kind === 'positional') args.push(unmarked(token.value));
    if (token.kind !== 'option') continue;
    const flag = known.get(token.name);
    if (!flag) {
      const meant = closest(token.name, [...known.keys()]);
      const otherwise = command.freeText ? 'If it is part of your text, put -- before it.' : seeHelp;
      throw invalidArgument(
        `lore ${name} has no flag ${token.rawName}.`,
        meant ? `Did you mean --${meant}?` : otherwise,
      );
    }
    const isNextFlag = !token.inlineValue && token.value?.startsWith('--') && known.has(token.value.slice(2));
    const value = token.value === undefined || isNextFlag ? undefined : unmarked(token.value);
    const fault = faultOf(flag, value, given.get(token.name));
    if (fault) throw invalidArgument(`--${token.name} ${fault}.`, seeHelp);
    given.set(token.name, [...(given.get(token.name) ?? []), value ?? '']);
  }

  const declared = command.arguments ?? [];
  const missing = declared.find((argument, index) => !argument.optional && index >= args.length);
  if (missing && !given.has('help')) throw invalidArgument(`lore ${name} needs <${missing.name}>.`, seeHelp);
  if (args.length > declared.length && !declared.at(-1)?.variadic) {
    throw invalidArgument(`lore ${name} does not expect "${args[declared.length]}".`, seeHelp);
  }
  return new Input(args, given);
}

/** The positions in `argv` of the first two words that are neither global flags nor their values. */
export function leadingWords(argv: string[]): number[] {
  const positions: number[] = [];
  for (let at = 0; at < argv.length && positions.length < 2 && argv[at] !== '--'; at++) {
    if (argv[at] === '--cwd') at++;
    else if (!argv[at]?.startsWith('-')) positions.push(at);
  }
  return positions;
}
