import { sha256 } from '../../../objects/store/hash.ts';
import { TRANSCRIPT_PARSER } from '../../../runtime/transcripts/turn.ts';
import { DECODERS, type Format } from '../parsers/format.ts';

/** No extension leads to it: only a source of `kind: transcripts` does. */
export const TRANSCRIPT_FORMAT: Format = {
  name: TRANSCRIPT_PARSER,
  revision: 2,
  libraries: [...DECODERS, 'markdown-it'],
  mediaType: 'application/jsonl',
  extensions: [],
  options: ['toolOutput'],
  load: async () => (await import('./parse.ts')).parseTranscript,
};

export interface TranscriptOptions {
  toolOutput: boolean;
}

export const isTranscriptName = (name: string): boolean => /\.jsonl$/i.test(name);

/** Claude Code names a project's folder after its absolute path, as in `-Users-ada-shop` or `C--code-shop`. */
const spellsMachinePath = (name: string): boolean => /^(?:-|[A-Za-z]--)[^.]*$/.test(name);

/** A transcript, or what Claude Code keeps beside it: long output of tools, and indexes with prompts and paths. */
export const isAgentsOwn = (name: string, isFolder: boolean): boolean =>
  isFolder
    ? spellsMachinePath(name) || name === 'tool-results' || name === 'subagents'
    : isTranscriptName(name) || name === 'sessions-index.json';

/** The name that a file or folder of a transcripts source has in the build. */
export const nameInBuild = (name: string): string =>
  spellsMachinePath(name) ? `project-${sha256(Buffer.from(name)).slice(0, 8)}` : name;

/** The cache file that tells where reading the transcript at `path` can go on. */
export const bookmarksName = (path: string): string => `transcript-1-${sha256(Buffer.from(path)).slice(0, 32)}`;
