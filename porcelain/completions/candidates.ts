import type { Argument, Command, Flag } from '../../plumbing/command/command.ts';
import { GLOBAL_FLAGS, leadingWords } from '../shell/command-line.ts';
import { COMMANDS } from '../shell/commands.ts';

export interface Candidate {
  text: string;
  help?: string;
}

/** Lists the revisions of the project, which is opened only if one is wanted. */
export type Revisions = () => string[];

const plain = (texts: readonly string[]): Candidate[] => texts.map((text) => ({ text }));

/** The words that can follow `typed` in a command's name. */
function commandWords(typed: string[]): Candidate[] {
  const prefix = typed.map((word) => `${word} `).join('');
  const byWord = Map.groupBy(
    COMMANDS.filter(({ name }) => name.startsWith(prefix)),
    ({ name }) => name.slice(prefix.length).replace(/ .*/, ''),
  );
  return [...byWord].map(([text, entries]) => {
    const own = entries.find(({ name }) => name === prefix + text);
    return { text, help: own?.summary ?? entries.map(({ name }) => name.replace(/.* /, '')).join(', ') };
  });
}

function flagNamed(flags: Record<string, Flag>, word = ''): Flag | undefined {
  return Object.entries(flags).find(
    ([name, { short }]) => word === `--${name}` || (short && word === `-${short}`),
  )?.[1];
}

function withinCommand(command: Partial<Command>, rest: string[], word: string, revisions: Revisions): Candidate[] {
  const flags = { ...command.flags, ...GLOBAL_FLAGS };
  const valuesOf = (kind: string, listed: Argument['suggestions'] = kind === 'revision' ? 'revisions' : []) =>
    plain(listed === 'revisions' ? revisions() : listed);
  const pending = flagNamed(flags, rest.at(-1));
  if (pending?.value) return valuesOf(pending.value, pending.choices);
  if (word.startsWith('-')) return Object.entries(flags).map(([name, { help }]) => ({ text: `--${name}`, help }));

  const given = rest.filter((one, at) => !one.startsWith('-') && !flagNamed(flags, rest[at - 1])?.value);
  const last = command.arguments?.at(-1);
  const argument = command.arguments?.[given.length] ?? (last?.variadic ? last : undefined);
  return argument ? valuesOf(argument.name, argument.suggestions) : [];
}

/** What may stand in place of `word`, after `before`. Nothing means that the shell should offer paths. */
export async function candidatesFor(before: string[], word: string, revisions: Revisions): Promise<Candidate[]> {
  const argv = before[0] === 'help' ? before.slice(1) : before;
  const positions = leadingWords(argv);
  const words = positions.flatMap((at) => argv[at] ?? []);
  const named = (name?: string) =>
    COMMANDS.find((entry) => [entry.name, ...(entry.aliases ?? [])].some((one) => one === name));
  const pair = words.length === 2 ? named(words.join(' ')) : undefined;
  const command = (await (pair ?? named(words[0]))?.load()) ?? {};
  const rest = argv.filter((_, at) => !positions.slice(0, pair ? 2 : 1).includes(at));
  const candidates = [
    ...(argv.at(-1)?.startsWith('--cwd') ? [] : commandWords(words)),
    ...withinCommand(command, rest, word, revisions),
  ];
  return candidates.filter(({ text }) => text.startsWith(word));
}
