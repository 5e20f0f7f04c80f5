import { isRecord } from '../../json-text.ts';
import { commandEvents } from './commands.ts';
import {
  blocksIn,
  type Entry,
  type Event,
  type Fields,
  fieldsIn,
  said,
  takeTagged,
  textIn,
  textsIn,
  touched,
} from './entry.ts';

const BOOKKEEPING = new Set([
  'system',
  'progress',
  'file-history-snapshot',
  'file-history-delta',
  'attribution-snapshot',
  'queue-operation',
  'last-prompt',
  'permission-mode',
  'mode',
  'agent-name',
  'agent-color',
  'agent-setting',
  'pr-link',
  'tag',
]);

const ADDED_TAGS = ['system-reminder', 'local-command-caveat', 'command-message', 'ide_opened_file', 'ide_selection'];
const OUTPUT_TAGS = ['local-command-stdout', 'local-command-stderr', 'bash-stdout', 'bash-stderr', 'task-notification'];
const TYPED_TAGS = ['command-name', 'command-args', 'bash-input'];

function promptEvents(content: unknown): Event[] {
  const outputs = takeTagged(takeTagged(textsIn(content).join('\n\n'), ADDED_TAGS).rest, OUTPUT_TAGS);
  const typed = takeTagged(outputs.rest, TYPED_TAGS);
  const words = typed.taken.length > 0 ? [...typed.taken, typed.rest.trim()].join(' ') : typed.rest;
  return [...said('user', words), ...outputs.taken.flatMap((output) => said('tool', output))];
}

/** What the user chose when the agent asked comes back as the result of a tool. */
function answerEvents(result: unknown): Event[] {
  const answers = Object.entries(fieldsIn(fieldsIn(result).answers));
  const lines = answers.flatMap(([question, answer]) => (typeof answer === 'string' ? `${question} ${answer}` : []));
  return said('user', lines.join('\n'));
}

function userEvents({ isMeta, isCompactSummary, toolUseResult }: Fields, content: unknown): Event[] {
  if (isCompactSummary === true) return said('summary', textsIn(content).join('\n\n'));
  if (isMeta === true) return [];
  const results = blocksIn(content).filter(({ type }) => type === 'tool_result');
  return [
    ...results.flatMap((result) => said('tool', takeTagged(textsIn(result.content).join('\n'), ADDED_TAGS).rest)),
    ...answerEvents(toolUseResult),
    ...promptEvents(content),
  ];
}

function toolEvents(name: unknown, input: Fields): Event[] {
  switch (name) {
    case 'Read':
    case 'NotebookRead':
      return touched('read', input.file_path ?? input.notebook_path);
    case 'Edit':
    case 'MultiEdit':
    case 'Write':
    case 'NotebookEdit':
      return touched('edited', input.file_path ?? input.notebook_path);
    case 'Bash':
      return typeof input.command === 'string' ? commandEvents(input.command) : [];
    case 'ExitPlanMode':
      return said('assistant', input.plan);
    default:
      return [];
  }
}

const assistantEvents = (content: unknown): Event[] =>
  blocksIn(content).flatMap((block) => {
    if (block.type === 'tool_use') return toolEvents(block.name, fieldsIn(block.input));
    return block.type === 'text' ? said('assistant', block.text) : [];
  });

/** What the user types while the agent works is attached to its next step. */
function attachmentEvents({ type, prompt, commandMode = 'prompt', isMeta }: Fields): Event[] {
  return type === 'queued_command' && commandMode === 'prompt' && isMeta !== true ? promptEvents(prompt) : [];
}

const titled = (rank: number, text: unknown): Event[] =>
  typeof text === 'string' ? [{ kind: 'title', rank, text }] : [];

function eventsOf(record: Fields): Event[] | undefined {
  const { type, message } = record;
  const content = isRecord(message) ? message.content : undefined;
  const hasContent = typeof content === 'string' || Array.isArray(content);
  switch (type) {
    case 'user':
      return hasContent ? userEvents(record, content) : undefined;
    case 'assistant':
      return hasContent ? assistantEvents(content) : undefined;
    case 'attachment':
      return attachmentEvents(fieldsIn(record.attachment));
    case 'summary':
      return titled(1, record.summary);
    case 'ai-title':
      return titled(2, record.aiTitle);
    case 'custom-title':
      return titled(3, record.customTitle);
    default:
      return typeof type === 'string' && BOOKKEEPING.has(type) ? [] : undefined;
  }
}

/** Gives nothing for a record that Claude Code is not known to write. */
export function claudeCodeEntry(record: Fields): Entry | undefined {
  const events = eventsOf(record);
  return events && { agent: 'claude-code', cwd: textIn(record.cwd), branch: textIn(record.gitBranch), events };
}
