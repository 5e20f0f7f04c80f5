import type { Settings } from '../../objects/kinds/build.ts';
import { isJsonMap, type JsonMap } from '../../objects/kinds/fields.ts';
import type { Standing } from '../../objects/kinds/tree.ts';
import { Link } from '../../objects/link.ts';
import { compareText } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import type { CacheFiles } from '../../objects/store/cache-files.ts';
import { declaredStatus, Notebook, type NoteFile } from '../../runtime/notes/notebook.ts';

export type Declared = Pick<Standing, 'status' | 'supersedes'>;

export interface DeclarationSources {
  objects: Objects;
  cache: CacheFiles;
}

const CACHE_NAME = 'note-fields-1';
/** All that names a note, or gives it a standing. */
const FIELDS = ['type', 'aliases', 'status', 'supersedes'];
/** Reading fewer artifacts than this costs less than writing the cache. */
const WORTH_CACHING = 64;

/** The part of a note's front matter that can bear on a standing, its own or another's. */
export async function declaringFields(objects: Objects, artifact: string): Promise<JsonMap | undefined> {
  const { frontMatter = {} } = await objects.read(new Link('artifact', artifact));
  const kept = Object.entries(frontMatter).filter(([field]) => FIELDS.includes(field));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** The cache is by artifact ID, so it is never stale. It spares a small rebuild from reading every note. */
export async function readNoteFiles(artifacts: Map<string, string>, { objects, cache }: DeclarationSources) {
  const saved = cache.read(CACHE_NAME);
  const known = new Map(typeof saved === 'string' ? saved.split('\n').map((line) => [line.slice(0, 64), line]) : []);
  const files: NoteFile[] = [];
  const lines: string[] = [];
  let missed = 0;
  for (const [path, id] of artifacts) {
    let line = known.get(id);
    if (line === undefined) {
      const declaring = await declaringFields(objects, id);
      line = declaring ? id + JSON.stringify(declaring) : id;
      missed++;
    }
    const fields: unknown = line === id ? undefined : JSON.parse(line.slice(id.length));
    files.push({ path, fields: isJsonMap(fields) ? fields : undefined });
    lines.push(line);
  }
  if (missed >= WORTH_CACHING) cache.write(CACHE_NAME, lines.join('\n'));
  return files;
}

export const claimsToSupersede = ({ fields }: NoteFile): boolean => fields?.supersedes !== undefined;

/** What notes declare for themselves. What cannot be understood is left to `lore check`, and never fails a build. */
export function declaredStandings(settings: Settings, files: NoteFile[]): Map<string, Declared> {
  const hasStatus = ({ fields }: NoteFile) => fields?.status !== undefined;
  const notebook = new Notebook(settings, files.some(claimsToSupersede) ? files : files.filter(hasStatus));
  const declared = new Map<string, Declared>();
  for (const note of notebook.notes) {
    const [status, supersedes] = [declaredStatus(note), notebook.successions.outgoing(note).map(({ to }) => to.path)];
    if (status !== 'active' || supersedes.length > 0)
      declared.set(note.path, { status, supersedes: supersedes.sort(compareText) });
  }
  return declared;
}
