import fs from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { LoreError } from '../../../objects/errors.ts';
import type { SkipCode } from '../../../objects/kinds/tree.ts';
import { compareText, joinPath } from '../../../objects/names.ts';
import { ifPresent } from '../../../objects/store/disk.ts';
import { checkpoint, checkpointDue, type Task } from '../../task.ts';
import { type ChangedPaths, concernedBy, entriesLeadingTo, type FolderEntry } from '../changed-paths.ts';
import { isInside, type Project, type Source } from '../project.ts';
import { readFault } from '../settings-file.ts';
import type { Sightings } from '../sightings.ts';
import { isAgentsOwn, isTranscriptName, nameInBuild, type TranscriptOptions } from '../transcripts/format.ts';
import { refuseCollisions } from './collisions.ts';
import { IGNORE_FILES, IgnoreScope } from './ignore-scope.ts';
import { followsLink, statThroughLink, targetOfSource, warningsOfLinkedSource } from './links.ts';
import { SourcePatterns } from './source-patterns.ts';

export interface FoundFile {
  /** In the build: POSIX, in NFC. */
  path: string;
  absolute: string;
  skipped?: SkipCode | undefined;
  /** Present for a file of a transcripts source. */
  transcript?: TranscriptOptions;
}

export interface Discovery {
  files: FoundFile[];
  /** Paths left out because their names look like credentials. */
  secrets: string[];
  /** The files and folders that were met and left out. Nothing under such a folder is listed. */
  ignored: string[];
  /** A sentence for each source that may hold more than was meant. A look at only some paths gives none. */
  warnings: string[];
}

export interface DiscoveryOptions extends Task {
  /** Look only at or under these paths. */
  only?: ChangedPaths | undefined;
  sightings?: Sightings | undefined;
}

interface Folder {
  absolute: string;
  path: string;
  /** Its path within the source, with the names that it has on disk. */
  within: string;
  scope: IgnoreScope;
  /** The real paths of the folders whose links led here. */
  linkedFrom: string[];
}

export function unreadableSource(path: string, error: unknown): LoreError {
  if (error instanceof LoreError) return error;
  const message = `${path || 'The project folder'} cannot be read: ${readFault(error)}.`;
  return new LoreError('LORE_E_SOURCE_UNREADABLE', message, 'Make it readable, or list it in .loreignore.');
}

/** A link counts, unless it leads to something other than a file. */
function isIgnoreFile(absolute: string): boolean {
  const stats = fs.lstatSync(absolute, { throwIfNoEntry: false });
  return stats?.isSymbolicLink() ? (statThroughLink(absolute)?.isFile() ?? true) : (stats?.isFile() ?? false);
}

function ignoreFilesIn(folder: string, sightings: Sightings | undefined, names = IGNORE_FILES): string[] {
  for (const name of names) sightings?.settings(join(folder, name));
  return names.filter((name) => isIgnoreFile(join(folder, name)));
}

/** The ignore files above a source apply inside it, but cannot hide a source that `lore.yaml` names. */
async function scopeAbove(
  root: string,
  source: Source,
  isFolder: boolean,
  sightings?: Sightings,
): Promise<IgnoreScope> {
  if (source.mount === '') return IgnoreScope.empty;
  let scope = await IgnoreScope.empty.enter(root, '', ignoreFilesIn(root, sightings));
  if (source.outside) return scope.withoutGit().admit(source.mount);
  let [absolute, path] = [root, ''];
  for (const name of relative(root, source.absolute).split(sep).slice(0, -1)) {
    [absolute, path] = [join(absolute, name), joinPath(path, name.normalize('NFC'))];
    scope = await scope.admit(path).enter(absolute, path, ignoreFilesIn(absolute, sightings));
  }
  return isFolder ? scope.admit(source.mount) : scope;
}

function statSource({ root }: Project, { absolute, kind }: Source): fs.Stats {
  const stats = ifPresent(() => fs.statSync(absolute));
  if (stats && (kind === undefined || (kind === 'directory') === stats.isDirectory())) return stats;
  const message = `The source ${relative(root, absolute) || '.'} ${stats ? `is not a ${kind}` : 'does not exist'}.`;
  throw new LoreError('LORE_E_SOURCE_MISSING', message, 'Correct `sources` in lore.yaml.');
}

class SourceWalk {
  readonly #project: Project;
  readonly #source: Source;
  readonly #found: Discovery;
  readonly #options: DiscoveryOptions;
  readonly #concerns: (path: string) => boolean;
  readonly #stats: fs.Stats;
  readonly #patterns: SourcePatterns;

  constructor(project: Project, source: Source, found: Discovery, options: DiscoveryOptions) {
    this.#project = project;
    this.#source = source;
    this.#found = found;
    this.#options = options;
    this.#concerns = options.only ? concernedBy(options.only.paths) : () => true;
    this.#stats = statSource(project, source);
    this.#patterns = new SourcePatterns(source);
  }

  async run(): Promise<void> {
    const target = targetOfSource(this.#project, this.#source);
    if (target) this.#options.sightings?.spoil();
    const ofLink = target ? warningsOfLinkedSource(this.#project, this.#source, target) : [];
    await this.#enter();
    if (!this.#options.only) this.#found.warnings.push(...ofLink, ...this.#patterns.warnings());
  }

  async #enter(): Promise<void> {
    const { absolute, mount, outside } = this.#source;
    const { sightings } = this.#options;
    const stats = this.#stats;
    const scope = await scopeAbove(this.#project.root, this.#source, stats.isDirectory(), sightings);
    if (stats.isDirectory()) return this.#walk({ absolute, path: mount, within: '', scope, linkedFrom: [] });
    sightings?.file(absolute, stats);
    const name = basename(absolute).normalize('NFC');
    const path = outside ? joinPath(mount, name) : mount;
    const verdict = scope.withoutGit().judge(path, name, false);
    if (verdict === 'secret') this.#found.secrets.push(path);
    if (verdict === 'keep' && this.#concerns(path) && !this.#leavesToTranscripts(absolute, name, false))
      this.#add(path, absolute, stats.isFile() ? undefined : 'special-file');
  }

  async #walk(folder: Folder): Promise<void> {
    const { only, sightings, progress } = this.#options;
    let entries: FolderEntry[];
    let scope = folder.scope;
    try {
      const few = only && entriesLeadingTo(only, folder);
      entries = few ?? ifPresent(() => fs.readdirSync(folder.absolute, { withFileTypes: true })) ?? [];
      sightings?.folder(folder.absolute, entries);
      const listed = IGNORE_FILES.filter((name) => few || entries.some((entry) => entry.name === name));
      const files = ignoreFilesIn(folder.absolute, sightings, listed);
      if (files.length > 0) scope = await scope.enter(folder.absolute, folder.path, files);
    } catch (error) {
      throw unreadableSource(folder.path, error);
    }
    const entered = { ...folder, scope };
    for (const entry of entries) {
      const inner = this.#visit(entry, entered);
      if (inner) await this.#walk(inner);
    }
    progress?.('Discovering', this.#found.files.length);
    if (checkpointDue()) await checkpoint(this.#options);
  }

  /** Records a file, or gives the folder to walk next. */
  #visit(entry: FolderEntry, folder: Folder): Folder | undefined {
    const name = entry.name.normalize('NFC');
    const { transcripts } = this.#source;
    const path = joinPath(folder.path, transcripts ? nameInBuild(name) : name);
    if (!this.#concerns(path)) return undefined;
    const within = joinPath(folder.within, name);
    if (this.#patterns.excludes(within)) return this.#leaveOut(path);
    const absolute = folder.absolute + sep + entry.name;
    const target = entry.isSymbolicLink() ? statThroughLink(absolute) : entry;
    const isFolder = target?.isDirectory() ?? false;
    const isForeign = transcripts
      ? !isFolder && !isTranscriptName(name)
      : this.#leavesToTranscripts(absolute, name, isFolder);
    if (isForeign) return this.#leaveOut(path);
    const verdict = folder.scope.judge(path, name, isFolder);
    if (verdict === 'secret') this.#found.secrets.push(path);
    if (verdict === 'secret' || verdict === 'ignore' || (!isFolder && !this.#patterns.includes(within)))
      return this.#leaveOut(path);

    let { linkedFrom } = folder;
    let skipped: SkipCode | undefined;
    if (name.includes('\ufffd') && !fs.existsSync(absolute)) skipped = 'invalid-name';
    else if (entry.isSymbolicLink()) {
      linkedFrom = [...linkedFrom, fs.realpathSync(folder.absolute)];
      if (!target || !followsLink(this.#project, this.#source, { path, absolute, linkedFrom })) skipped = 'symlink';
    }
    if (isFolder && !skipped) {
      return {
        absolute,
        path,
        within,
        linkedFrom,
        scope: verdict === 'keep' ? folder.scope.admit(path) : folder.scope.closed(path),
      };
    }
    this.#add(path, absolute, skipped ?? (target?.isFile() ? undefined : 'special-file'));
    return undefined;
  }

  /** Read as text, a transcript would enter the build unmasked, and leave the machine unnoticed. */
  #leavesToTranscripts(absolute: string, name: string, isFolder: boolean): boolean {
    if (this.#source.transcripts || !isAgentsOwn(name, isFolder)) return false;
    return this.#project.sources.some((other) => other.transcripts && isInside(other.absolute, absolute));
  }

  #leaveOut(path: string): undefined {
    this.#found.ignored.push(path);
  }

  #add(path: string, absolute: string, skipped: SkipCode | undefined): void {
    const { maxFiles } = this.#project.config.limits;
    const transcript = this.#source.transcripts;
    if (this.#found.files.push({ path, absolute, skipped, ...(transcript && { transcript }) }) <= maxFiles) return;
    const step = 'Leave some out in .loreignore, or raise limits.maxFiles in lore.yaml.';
    throw new LoreError('LORE_E_LIMIT_EXCEEDED', `The sources hold more than ${maxFiles} files.`, step);
  }
}

/** The files that a build would hold, each once. */
export async function discover(project: Project, options: DiscoveryOptions = {}): Promise<Discovery> {
  const found: Discovery = { files: [], secrets: [], ignored: [], warnings: [] };
  for (const source of project.sources) {
    try {
      await new SourceWalk(project, source, found, options).run();
    } catch (error) {
      throw error instanceof Error && 'syscall' in error ? unreadableSource(source.mount, error) : error;
    }
  }
  return { ...found, files: refuseCollisions(found.files), secrets: [...new Set(found.secrets)].sort(compareText) };
}
