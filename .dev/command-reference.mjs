// docs/commands.md, from the same definitions as `lore --help`.
import { GLOBAL_FLAGS } from '../porcelain/shell/command-line.ts';
import { COMMAND_GROUPS } from '../porcelain/shell/commands.ts';
import { flagRow, usageOf } from '../porcelain/shell/help.ts';

const INTRODUCTION = `# Commands

This page is generated from the commands themselves by \`npm run spec\`. [Scripting](scripting.md) covers revisions,
JSON and exit codes.`;

const escaped = (text) => text.replace(/(`[^`]*`)|[<*]/g, (found, code) => code ?? `\\${found}`);
const list = (rows) => rows.map(([name, help]) => `- \`${name}\`: ${escaped(help)}`).join('\n');

async function describeCommand(entry) {
  const command = await entry.load();
  const args = (command.arguments ?? []).map(({ name, help }) => [name, help]);
  return [
    `### \`${usageOf(entry, command)}\``,
    escaped([`${entry.summary}.`, command.description].filter(Boolean).join(' ')),
    list([...args, ...Object.entries(command.flags ?? {}).map(flagRow)]),
  ];
}

export async function referenceFiles() {
  const parts = [INTRODUCTION, 'Every command takes these flags:', list(Object.entries(GLOBAL_FLAGS).map(flagRow))];
  for (const { title, commands } of COMMAND_GROUPS) {
    parts.push(`## ${title}`, ...(await Promise.all(commands.map(describeCommand))).flat());
  }
  return { 'docs/commands.md': `${parts.filter(Boolean).join('\n\n')}\n` };
}
