import manifest from '../../package.json' with { type: 'json' };
import type { Outcome } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { closest } from './closest.ts';
import { leadingWords, parseCommandLine } from './command-line.ts';
import { COMMANDS, type CommandEntry } from './commands.ts';
import { describeFailure } from './failure.ts';
import { commandHelp, familyHelp, overview } from './help.ts';
import { stderr, stdout } from './output.ts';
import { ProcessContext } from './process-context.ts';
import { safeFor, styleFor } from './terminal.ts';

/** For the flags that must be honoured even when the command line is wrong. */
const mentions = (argv: string[], flag: string): boolean =>
  argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes(flag);

const named = (name: string): CommandEntry | undefined =>
  COMMANDS.find((entry) => entry.name === name || entry.aliases?.includes(name));

const textOnly = (lines: string[]): Outcome => ({ human: lines, json: { text: lines.join('\n') } });

/** What to say when the leading words name no command. */
function withoutCommand(argv: string[], [word, second]: string[]): Outcome {
  const style = styleFor(stdout, process.env, mentions(argv, '--no-color') || mentions(argv, '--json'));
  if (word === 'version' || (word === undefined && ['--version', '-v', '-V'].some((flag) => mentions(argv, flag)))) {
    return { human: [manifest.version], json: { version: manifest.version } };
  }
  if (word === undefined) {
    parseCommandLine('help', { examples: [], run: async () => undefined }, argv);
    return textOnly(overview(style));
  }
  const family = COMMANDS.filter(({ name }) => name.startsWith(`${word} `));
  if (family.length > 0 && second === undefined) return textOnly(familyHelp(style, word, family));
  const typed = family.length > 0 ? `${word} ${second}` : word;
  const names = COMMANDS.flatMap(({ name }) => [name, name.replace(/ .*/, '')]);
  const meant = closest(typed, names);
  const step = meant ? `Did you mean \`lore ${meant}\`?` : 'Run `lore --help` to see the commands.';
  throw invalidArgument(`There is no command "${typed}".`, step);
}

async function dispatch(argv: string[], signal: AbortSignal): Promise<Outcome | undefined> {
  const positions = leadingWords(argv);
  const words = positions.flatMap((at) => argv[at] ?? []);
  if (words[0] === 'help') return dispatch([...argv.filter((_, at) => at !== positions[0]), '--help'], signal);
  const pair = words.length === 2 ? named(words.join(' ')) : undefined;
  const entry = pair ?? named(words[0] ?? '');
  if (!entry) return withoutCommand(argv, words);

  const command = await entry.load();
  if (!command.brief) for (const output of [stdout, stderr]) output.useStream();
  const rest = argv.filter((_, at) => !positions.slice(0, pair ? 2 : 1).includes(at));
  const input = parseCommandLine(entry.name, command, rest);
  const context = new ProcessContext(input, signal);
  try {
    return input.has('help') ? textOnly(commandHelp(context.style, entry, command)) : await command.run(input, context);
  } finally {
    context.close();
  }
}

function printOutcome({ json, human }: Outcome, asJson: boolean): void {
  const text = typeof human === 'string' ? human : human.map((line) => `${line}\n`).join('');
  stdout.write(asJson ? `${JSON.stringify(json, null, 2)}\n` : safeFor(stdout, text));
}

function printFailure(thrown: unknown, argv: string[]): number {
  const error = describeFailure(thrown);
  const style = styleFor(stderr, process.env, mentions(argv, '--no-color'));
  const lines = `${style.red('Error:')} ${error.message}\n${error.remediation} ${style.dim(`(${error.code})`)}\n`;
  if (mentions(argv, '--json')) stdout.write(`${JSON.stringify({ error })}\n`);
  else stderr.write(safeFor(stderr, lines));
  if (mentions(argv, '--verbose') && error.cause instanceof Error)
    stderr.write(safeFor(stderr, `${error.cause.stack}\n`));
  return error.exitCode;
}

/** Runs one command line, prints its result or its failure, and gives the exit code. */
export async function runShell(argv: string[], signal: AbortSignal): Promise<number> {
  try {
    const outcome = await dispatch(argv, signal);
    process.exitCode = outcome?.exitCode;
    if (outcome) printOutcome(outcome, mentions(argv, '--json'));
    return outcome?.exitCode ?? 0;
  } catch (error) {
    return printFailure(error, argv);
  }
}
