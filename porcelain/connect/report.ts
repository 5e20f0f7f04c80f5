import type { LoreError } from '../../objects/errors.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { commandLine } from './machine.ts';
import type { Step } from './steps.ts';
import type { ServerCheck } from './verify-server.ts';

export const indented = (lines: string[]): string[] =>
  lines.flatMap((line) => line.trimEnd().split('\n')).map((line) => `  ${line}`);

export function serverLines(server: ServerCheck | undefined): string[] {
  if (!server) return [];
  const { protocols, tools, buildId, problem } = server;
  const answers = `The server starts and lists ${counted(tools.length, 'tool')} over MCP ${protocols.join(' and ')}.`;
  return [answers, problem ? `It has no content to give yet: ${problem}` : `It serves ${buildId?.slice(0, 17)}.`, ''];
}

export const errorLines = (style: Style, { message, remediation, code }: LoreError): string[] => [
  `${style.red('Error:')} ${message}`,
  `${remediation} ${style.dim(`(${code})`)}`,
];

export const runLine = (step: Extract<Step, { kind: 'run' }>): string => `Run: ${commandLine(step)}`;

/** A step without the text of its file, which holds other servers' keys. */
export function stepSummary(step: Step) {
  if (step.kind === 'run') return step;
  const change = step.before === undefined ? 'create' : step.after === undefined ? 'delete' : 'edit';
  return { kind: change, path: step.path };
}
