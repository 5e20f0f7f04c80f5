import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { LoreError, newerFormat } from '../../objects/errors.ts';
import type { Rule } from '../../objects/kinds/build.ts';
import type { NoteSettings } from '../../objects/kinds/note-settings.ts';
import { compareText, isEntryName, normalisePath } from '../../objects/names.ts';
import { CONFIG_FILE, CONFIG_VERSION, type Config, configSchema, type NotesConfig } from './config.ts';
import { parseSettings, readSettings } from './settings-file.ts';
import type { BuildHeader } from './tally.ts';
import { nameInBuild, type TranscriptOptions } from './transcripts/format.ts';

export interface Source {
  /** Where it lies on this machine. */
  absolute: string;
  /** Where it lies in the build. The project's own folder is the empty path. */
  mount: string;
  outside: boolean;
  kind: 'directory' | 'file' | undefined;
  include: string[];
  exclude: string[];
  followSymlinks: boolean;
  /** Present for a folder of transcripts. */
  transcripts?: TranscriptOptions;
}

/** A folder with its `lore.yaml`, read and resolved. */
export interface Project extends BuildHeader {
  root: string;
  config: Config;
  sources: Source[];
}

const listOf = (value: string | string[] | undefined): string[] => [value ?? []].flat();
/** People on Windows write `docs\old`. It means the same on every system. */
const withSlashes = (path: string): string => path.replaceAll('\\', '/');
const patternsOf = (value: string | string[] | undefined): string[] =>
  listOf(value).map(
    (pattern) => normalisePath(pattern.replace(/\\(?![[\](){}!])/g, '/').replace(/^!\.\//, '!')) || '**',
  );

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

function resolveSource(root: string, declared: Config['sources'][number]): Source {
  const source = typeof declared === 'string' ? { root: declared } : declared;
  const { kind, toolOutput } = source;
  if (toolOutput !== undefined && kind !== 'transcripts') {
    const message = `The source ${source.root} sets toolOutput, which only transcripts have.`;
    throw new LoreError('LORE_E_CONFIG_INVALID', message, 'Add `kind: transcripts`, or remove toolOutput.');
  }
  const written = withSlashes(source.root);
  const isFromHome = written.startsWith('~/');
  const absolute = isFromHome ? resolve(homedir(), written.slice(2)) : resolve(root, written);
  const outside = !isInside(root, absolute);
  if (outside && !isEntryName(source.id ?? '')) {
    throw new LoreError(
      'LORE_E_PATH_ESCAPE',
      `The source ${source.root} lies outside the project, so it needs an id: one name without a slash.`,
      `Write it as { id: shared, root: ${JSON.stringify(source.root)} }. Its files then appear under that name.`,
    );
  }
  const steps = relative(root, absolute).split(sep);
  const inside = (kind === 'transcripts' ? steps.map(nameInBuild) : steps).join('/');
  return {
    absolute,
    mount: normalisePath(outside ? (source.id ?? '') : inside),
    outside,
    kind: kind === 'transcripts' ? 'directory' : kind,
    include: patternsOf(source.include),
    exclude: patternsOf(source.exclude),
    followSymlinks: source.followSymlinks ?? false,
    ...(kind === 'transcripts' && { transcripts: { toolOutput: toolOutput ?? false } }),
  };
}

function resolveRule({ match, supersedes, replace, ...rest }: Config['rules'][number]): Rule {
  return {
    ...rest,
    match: patternsOf(match),
    ...(supersedes !== undefined && { supersedes: listOf(supersedes).map((path) => normalisePath(withSlashes(path))) }),
    ...(replace && { replace }),
  };
}

/** Formats and templates shape only new notes, so they stay out of the build. */
function resolveNotes({ folder, exclude, types }: NotesConfig = {}): NoteSettings {
  const shaping = Object.entries(types ?? {}).map(([name, type]) => {
    if (!type) return [name, type] as const;
    const { format, template, home, ...rest } = type;
    return [name, { ...rest, ...(home && { home: withSlashes(home) }) }] as const;
  });
  return {
    ...(folder && { folder: normalisePath(withSlashes(folder)) }),
    ...(exclude && { exclude: patternsOf(exclude) }),
    ...(types && { types: Object.fromEntries(shaping) }),
  };
}

export function resolveProject(root: string, config: Config): Project {
  const sources = config.sources.map((source) => resolveSource(root, source));
  const { defaultProfile } = config.context;
  const notes = resolveNotes(config.notes);
  const settings = {
    sources: [...new Set(sources.map((source) => source.mount))].sort(compareText),
    ...(config.rules.length > 0 && { rules: config.rules.map(resolveRule) }),
    ...(defaultProfile && { defaultProfile }),
    ...(Object.keys(notes).length > 0 && { notes }),
    ...(config.semantic && { semantic: config.semantic }),
  };
  return { root, config, sources, name: String(config.name), settings };
}

export async function loadProject(root: string): Promise<Project> {
  const text = await readSettings(CONFIG_FILE, join(root, CONFIG_FILE));
  if (text === undefined) {
    const message = `${root} has no ${CONFIG_FILE}, so it has no sources to build.`;
    throw new LoreError('LORE_E_NO_PROJECT', message, 'Run `lore init` to create one.');
  }
  const version = Number(/^version: *(\d+) *(?:#.*)?$/m.exec(text)?.[1]);
  if (version > CONFIG_VERSION) {
    const { message } = newerFormat(CONFIG_FILE, version, CONFIG_VERSION);
    throw new LoreError('LORE_E_CONFIG_INVALID', message, `Upgrade Lorepack, or write version: ${CONFIG_VERSION}.`);
  }
  return resolveProject(root, await parseSettings(CONFIG_FILE, text, configSchema));
}
