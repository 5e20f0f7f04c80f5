import type { Argument, Command, Flag } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { GLOBAL_FLAGS } from './command-line.ts';
import { COMMAND_GROUPS, type CommandEntry } from './commands.ts';

const section = (style: Style, title: string, rows: string[][]): string[] =>
  rows.length > 0 ? ['', style.bold(title), ...columns(rows, '  ')] : [];

export function flagRow([name, { short, value, help, choices }]: [string, Flag]): string[] {
  const spelling = `${short ? `-${short}, ` : ''}--${name}${value ? ` <${value}>` : ''}`;
  return [spelling, choices ? `${help} (${choices.join(', ')})` : help];
}

function placeholder({ name, optional, variadic }: Argument): string {
  const words = variadic ? `${name}...` : name;
  return optional ? `[${words}]` : `<${words}>`;
}

export const usageOf = (entry: CommandEntry, command: Command): string =>
  ['lore', entry.name, ...(command.arguments ?? []).map(placeholder)].join(' ');

const entryRow = ({ name, summary }: CommandEntry): string[] => [name, summary];

export const overview = (style: Style): string[] => [
  'Lorepack compiles a folder into an immutable build that people diff, roll back and deploy, and agents cite.',
  '',
  `${style.bold('Usage')}  lore <command> [flags]`,
  ...COMMAND_GROUPS.flatMap(({ title, commands }) => section(style, title, commands.map(entryRow))),
  ...section(style, 'Flags of every command', Object.entries(GLOBAL_FLAGS).map(flagRow)),
  '',
  'Run `lore <command> --help` for its flags and examples, and `lore --version` for the version.',
];

/** For a word, such as `config`, that only begins the names of commands. */
export const familyHelp = (style: Style, word: string, family: CommandEntry[]): string[] => [
  `${style.bold('Usage')}  lore ${word} <command> [flags]`,
  ...section(style, 'Commands', family.map(entryRow)),
];

export function commandHelp(style: Style, entry: CommandEntry, command: Command): string[] {
  const args = command.arguments ?? [];
  return [
    `${entry.summary}.`,
    ...(command.description ? ['', command.description] : []),
    '',
    `${style.bold('Usage')}  ${usageOf(entry, command)} [flags]`,
    ...section(
      style,
      'Arguments',
      args.map(({ name, help }) => [name, help]),
    ),
    ...section(style, 'Flags', Object.entries({ ...command.flags, ...GLOBAL_FLAGS }).map(flagRow)),
    ...section(
      style,
      'Examples',
      command.examples.map((example) => [example]),
    ),
  ];
}
