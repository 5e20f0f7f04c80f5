import { parseJson } from '../../json-text.ts';
import { commandEvents, patchEvents } from './commands.ts';
import { type Entry, type Event, type Fields, fieldsIn, said, takeTagged, textIn, textsIn, touched } from './entry.ts';

const BOOKKEEPING_ITEMS = new Set(['reasoning', 'web_search_call', 'ghost_snapshot', 'compaction']);

const ADDED_TAGS = ['environment_context', 'user_instructions', 'turn_aborted', 'skill'];
const OUTPUT_TAGS = ['user_shell_command', 'subagent_notification'];
const INSTRUCTIONS = '# AGENTS.md instructions';
/** The editor extension puts the open files and the selection above this line. */
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;
const EDITOR_CONTEXT = /^\s*(?:# Context from my IDE setup|# Files mentioned by the user|## My request)/;

function promptEvents(texts: string[]): Event[] {
  const own = texts.filter((text) => !text.startsWith(INSTRUCTIONS)).join('\n\n');
  const { rest, taken } = takeTagged(takeTagged(own, ADDED_TAGS).rest, OUTPUT_TAGS);
  const request = EDITOR_CONTEXT.test(rest) && REQUEST_HEADING.exec(rest);
  const words = request ? rest.slice(request.index + request[0].length) : rest;
  return [...said('user', words), ...taken.flatMap((output) => said('tool', output))];
}

/** A command is a script, or a list of arguments such as `["bash", "-lc", script]`. */
function scriptOf(command: unknown): string | undefined {
  if (!Array.isArray(command)) return textIn(command);
  const words = command.filter((word) => typeof word === 'string');
  if (/^-(?:l?c|Command)$/.test(words.at(-2) ?? '')) return words.at(-1);
  return words.join(words[0] === 'apply_patch' ? '\n' : ' ');
}

function callEvents(name: unknown, input: Fields): Event[] {
  if (name === 'apply_patch') return patchEvents(textIn(input.input) ?? '');
  if (name === 'read_file' || name === 'view_image') return touched('read', input.file_path ?? input.path);
  const script = scriptOf(input.command ?? input.cmd);
  return script === undefined ? [] : commandEvents(script, textIn(input.workdir ?? input.working_directory));
}

/** Output is text, blocks, or JSON that holds the text beside an exit code. */
function outputOf(output: unknown): string {
  const wrapped = fieldsIn(typeof output === 'string' && output.startsWith('{') ? parseJson(output) : output);
  return textIn(wrapped.output) ?? textIn(wrapped.content) ?? textsIn(output).join('\n');
}

function messageEntry({ role, content }: Fields): Entry {
  const texts = textsIn(content);
  if (role === 'assistant') return { events: said('assistant', texts.join('\n\n')) };
  if (role !== 'user') return { events: [] };
  // The oldest files name the working folder nowhere else.
  const [environment = ''] = takeTagged(texts.join(''), ['environment_context']).taken;
  return { cwd: takeTagged(environment, ['cwd']).taken[0], events: promptEvents(texts) };
}

function itemEntry(item: Fields): Entry | undefined {
  switch (item.type) {
    case 'message':
      return messageEntry(item);
    case 'function_call':
      return { events: callEvents(item.name, fieldsIn(parseJson(textIn(item.arguments) ?? ''))) };
    case 'custom_tool_call':
      return { events: callEvents(item.name, { input: item.input }) };
    case 'local_shell_call':
      return { events: callEvents('shell', fieldsIn(item.action)) };
    case 'function_call_output':
    case 'custom_tool_call_output':
      return { events: said('tool', outputOf(item.output)) };
    default:
      return typeof item.type === 'string' && BOOKKEEPING_ITEMS.has(item.type) ? { events: [] } : undefined;
  }
}

const settingsEntry = ({ cwd, git }: Fields): Entry => ({
  cwd: textIn(cwd),
  branch: textIn(fieldsIn(git).branch),
  events: [],
});

function entryOf(record: Fields): Entry | undefined {
  const payload = fieldsIn(record.payload);
  switch (record.type) {
    case 'session_meta':
    case 'turn_context':
      return settingsEntry(payload);
    case 'response_item':
      return itemEntry(payload);
    case 'compacted':
      return { events: said('summary', payload.message) };
    // Events repeat the items, for the screen.
    case 'event_msg':
      return { events: [] };
    // The oldest files have a header and markers without a type, and items without an envelope.
    case undefined:
      return 'record_type' in record || ('id' in record && 'timestamp' in record) ? settingsEntry(record) : undefined;
    default:
      return itemEntry(record);
  }
}

/** Gives nothing for a record that Codex is not known to write. */
export function codexEntry(record: Fields): Entry | undefined {
  const entry = entryOf(record);
  return entry && { ...entry, agent: 'codex' };
}
