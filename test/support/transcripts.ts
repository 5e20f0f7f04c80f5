import fs from 'node:fs';
import { join } from 'node:path';
import { documentText, readLayout } from '../../objects/document.ts';
import { compileFile } from '../../plumbing/compiler/compile-file.ts';
import { readingOf } from '../../plumbing/compiler/reading.ts';
import { TRANSCRIPT_FORMAT } from '../../plumbing/compiler/transcripts/format.ts';
import { projectWith, REPOSITORY } from './cli.ts';
import { memoryStore } from './memory-build.ts';

const FIXTURES = join(REPOSITORY, 'fixtures', 'transcripts');
export const CLAUDE_FILE = 'claude-code/-Users-ada-code-shop/carts.jsonl';
export const CODEX_FILE = 'codex/2026/03/09/rollout-tax.jsonl';
export const fixture = (name) => fs.readFileSync(join(FIXTURES, name), 'utf8');

/** A line of Claude Code's. */
export const line = (role, content, more = {}) =>
  `${JSON.stringify({ type: role, cwd: '/work/shop', timestamp: '2026-03-10T12:00:00Z', message: { role, content }, ...more })}\n`;

export async function readTranscript(content, options = {}) {
  const { objects, writer } = memoryStore();
  const compiled = await compileFile(Buffer.from(content), readingOf(TRANSCRIPT_FORMAT, options, false), writer);
  const artifact = await objects.read(compiled.artifact);
  const turns = (await readLayout(objects, artifact)).places.map(({ attributes }) => attributes);
  return { id: compiled.artifact.id, artifact, turns, text: await documentText(objects, artifact) };
}

export const configWith = (source, rest = '') => `version: 1\nname: test\nsources:\n  - .\n  - ${source}\n${rest}`;

/** A project with one document, and the fixtures in the folder `talks` of its scratch HOME. */
export function projectWithTranscripts(files = {}) {
  const config = configWith('{ id: chats, kind: transcripts, root: ~/talks }');
  const project = projectWith({ 'lore.yaml': config, 'carts.md': '# Carts\n\nA cart holds items.\n', ...files });
  const talks = join(project.home, 'talks');
  fs.cpSync(FIXTURES, talks, { recursive: true });
  return { ...project, talks, append: (name, text) => fs.appendFileSync(join(talks, name), text) };
}
