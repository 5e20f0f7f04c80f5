import { readLayout } from '../../objects/document.ts';
import type { Build } from '../../objects/kinds/build.ts';
import { standingOf } from '../../objects/kinds/tree.ts';
import type { Objects } from '../../objects/reader.ts';
import { walkFiles } from '../../objects/tree-walk.ts';
import { columns, counted, formatBytes } from '../../plumbing/command/wording.ts';
import { textOf } from '../../runtime/notes/note.ts';
import { NoteSchema } from '../../runtime/notes/schema.ts';
import { ruleMatchers } from '../../runtime/rule-match.ts';
import type { Source } from '../../runtime/sources/find-source.ts';
import type { Inspection } from './inspect-build.ts';

/** For each part of a file's standing, what set it. */
export function originsOf({ settings }: Build, { path, entry, artifact }: Source) {
  const matchers = ruleMatchers(settings);
  const own = new NoteSchema(settings.notes).isNote(path) ? artifact.frontMatter : undefined;
  const ownStatus = textOf(own?.status);
  const isReplaced = settings.rules?.some((rule, index) => rule.replace && matchers[index]?.(path));
  const ownSupersedes = own?.supersedes && entry.supersedes && !isReplaced ? ['front matter'] : [];
  const setBy = (field: 'status' | 'authority' | 'supersedes') =>
    (settings.rules ?? []).flatMap((rule, index) =>
      rule[field] !== undefined && matchers[index]?.(path) ? [`lore.yaml, rule ${index + 1}`] : [],
    );
  return {
    status: setBy('status').at(-1) ?? (ownStatus ? `front matter, status: ${ownStatus}` : 'default'),
    authority: setBy('authority').at(-1) ?? 'default',
    supersedes: [...ownSupersedes, ...setBy('supersedes')].join('; ') || 'default',
  };
}

export async function successorsOf(objects: Objects, build: Build, path: string): Promise<string[]> {
  const files = await Array.fromAsync(walkFiles(objects, build.tree));
  return files.filter(({ entry }) => 'artifact' in entry && entry.supersedes?.includes(path)).map((file) => file.path);
}

/** Where one source came from, what the rules say of it, and how it was cut. */
export async function inspectSource(objects: Objects, build: Build, source: Source): Promise<Inspection> {
  const { path, entry, title, artifact } = source;
  const { hash, size, mediaType, parser, frontMatter, warnings, counts } = artifact;
  const [standing, origins] = [standingOf(entry), originsOf(build, source)];
  const supersededBy = await successorsOf(objects, build, path);
  const chunks = (await readLayout(objects, artifact)).chunks.map(({ chunk, ...at }) => ({ id: chunk.id, ...at }));
  const facts = { artifactId: entry.artifact.id, hash, size, mediaType, parser, frontMatter, warnings, counts };
  const unlessEmpty = (label: string, text: string, remark = '') => (text ? [[label, text + remark]] : []);
  return {
    json: { path, title, ...facts, ...standing, supersededBy, origins, chunks },
    human: [
      ...columns([
        ['Path', path],
        ['Title', title],
        ['Source', `${mediaType}, ${formatBytes(size)}, SHA-256 ${hash}`],
        ['Parser', `${parser.name} ${parser.version}`],
        ['Status', `${standing.status} (${origins.status})`],
        ['Authority', `${standing.authority} (${origins.authority})`],
        ...unlessEmpty('Supersedes', standing.supersedes.join(', '), ` (${origins.supersedes})`),
        ...unlessEmpty('Superseded by', supersededBy.join(', ')),
        ...unlessEmpty('Front matter', frontMatter ? JSON.stringify(frontMatter) : ''),
        ...warnings.map(({ code, message }) => ['Warning', `${message} (${code})`]),
        ['Structure', counted(chunks.length, 'chunk')],
      ]),
      ...columns(
        chunks.map(({ id, line, headingPath }) => [id.slice(0, 12), `line ${line}`, headingPath.join(' > ')]),
        '  ',
      ),
    ],
  };
}
