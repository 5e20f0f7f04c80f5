import { type Event, said, touched } from './entry.ts';

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const WORD_OR_SEPARATOR = /'[^']*'|"[^"]*"|[;|&\n]+|[^\s;|&]+/g;
const PRINTS_FILES = new Set(['cat', 'head', 'tail', 'nl', 'sed']);
/** A plain name: no option, count, glob, variable or redirection. */
const FILE_OPERAND = /^(?![-+]|\d+$)[^*?$`<>{}]+$/;

/** The files that a patch in the format of Codex's `apply_patch` changes. */
export const patchEvents = (patch: string, folder?: string): Event[] =>
  [...patch.matchAll(PATCHED_FILE)].flatMap(([, path]) => touched('edited', path?.trim(), folder));

function simpleCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [word] of script.matchAll(WORD_OR_SEPARATOR)) {
    if (/^[;|&\n]/.test(word)) commands.push([]);
    else commands.at(-1)?.push(word.replace(/^(['"])(.*)\1$/s, '$2'));
  }
  return commands;
}

function filesPrinted([program = '', ...words]: string[]): string[] {
  if (!PRINTS_FILES.has(program) || (program === 'sed' && words[0] !== '-n')) return [];
  const operands = program === 'sed' ? words.slice(2) : words;
  const redirection = operands.findIndex((word) => /[<>]/.test(word));
  return operands.slice(0, redirection < 0 ? undefined : redirection).filter((word) => FILE_OPERAND.test(word));
}

/** Codex has no tool for reading, so the files that plain commands such as `cat` print count as read. */
export function commandEvents(script: string, workdir?: string): Event[] {
  const events = [...said('tool', `$ ${script}`), ...patchEvents(script, workdir)];
  let folder = workdir;
  // What follows the start of a here-document is data.
  for (const command of simpleCommands(script.split('<<', 1)[0] ?? '')) {
    const [program, target = ''] = command;
    if (program === 'cd') folder = folder === undefined || /^[/~]/.test(target) ? target : `${folder}/${target}`;
    for (const path of filesPrinted(command)) events.push(...touched('read', path, folder));
  }
  return events;
}
