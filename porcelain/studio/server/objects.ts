import { KINDS, type Kind, Link, shortBuildId } from '../../../objects/link.ts';
import { type LoreObject, linksOf } from '../../../objects/object.ts';
import { toJsonValue } from '../../../objects/object-json.ts';
import { reachable } from '../../../objects/reachable.ts';
import type { ObjectReader, Objects } from '../../../objects/reader.ts';
import { RecentCache } from '../../../objects/recent-cache.ts';
import { checkpoint, checkpointDue, type Task } from '../../../plumbing/task.ts';
import { notFound } from '../../../runtime/sources/find-source.ts';
import type { BrowsedObject, ObjectLink, Results } from '../protocol.ts';

const MOST_JSON_CHARACTERS = 20_000;
const LINK_IN_JSON = /\{\n *"\/": "([0-9a-f]{12})[0-9a-f]{52}"\n *\}/g;
const LABEL_LENGTH = 80;
const REMEMBERED_BUILDS = 3;
const REMEMBERED_LINKS = 300_000;

/** The links within `value`, each under the name of the entry or the field that holds it. */
function namedLinks(value: unknown, name: string): { link: Link; name: string }[] {
  if (value instanceof Link) return [{ link: value, name }];
  if (Array.isArray(value)) return value.flatMap((item, at) => namedLinks(item, `${name} ${at + 1}`));
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return [];
  const isEntry = name !== '' && 'name' in value && typeof value.name === 'string';
  return Object.entries(value).flatMap(([key, item]) => namedLinks(item, isEntry ? String(value.name) : name || key));
}

function ownLabel(object: LoreObject): string | undefined {
  if (object.type === 'chunk') return object.text.trim().replace(/\s+/g, ' ').slice(0, LABEL_LENGTH).toWellFormed();
  if (object.type === 'node') return object.title ?? [object.kind, object.number].join(' ').trim();
  return object.type === 'table' ? [object.sheet, object.cellRange].join(' ').trim() : undefined;
}

async function labelled(objects: Objects, { link, name }: { link: Link; name: string }): Promise<ObjectLink> {
  const namesItself = link.kind === 'chunk' || link.kind === 'node' || link.kind === 'table';
  return { id: link.id, kind: link.kind, label: (namesItself && ownLabel(await objects.read(link))) || name };
}

/** Follows the links numbered by `steps` down from a build, so it reaches nothing that the build does not hold. */
export async function browseObject(
  objects: ObjectReader,
  build: Link<'build'>,
  steps: number[],
): Promise<BrowsedObject> {
  const trail: ObjectLink[] = [{ id: build.id, kind: 'build', label: shortBuildId(build) }];
  let link: Link = build;
  for (const step of steps) {
    const next: { link: Link; name: string } | undefined = namedLinks(await objects.read(link), '')[step];
    if (!next) throw notFound(`${shortBuildId(build)} has no such object.`, 'Start again from the build.');
    trail.push(await labelled(objects, next));
    link = next.link;
  }
  const object = await objects.read(link);
  const shown = object.type === 'blob' ? { type: object.type } : object;
  const json = JSON.stringify(toJsonValue(shown), null, 2).replace(LINK_IN_JSON, '{ "/": "$1…" }');
  return {
    trail,
    bytes: (await objects.bytes(link.id)).length,
    links: await Promise.all(namedLinks(object, '').map((each) => labelled(objects, each))),
    json: json.slice(0, MOST_JSON_CHARACTERS).toWellFormed(),
    isCut: json.length > MOST_JSON_CHARACTERS || shown !== object,
  };
}

/** The objects that builds hold. It remembers what lies under each artifact, so a second build costs its changes. */
export class Reach {
  readonly #objects: Objects;
  readonly #underArtifacts = new RecentCache<string, Link[]>(REMEMBERED_LINKS);
  readonly #walks = new Map<string, Promise<Map<string, Kind>>>();

  constructor(objects: Objects) {
    this.#objects = objects;
  }

  of(build: Link<'build'>, task: Task): Promise<Map<string, Kind>> {
    const walk = this.#walks.get(build.id) ?? this.#walk(build, task);
    this.#walks.delete(build.id);
    this.#walks.set(build.id, walk);
    for (const id of [...this.#walks.keys()].slice(0, -REMEMBERED_BUILDS)) this.#walks.delete(id);
    walk.catch(() => this.#walks.delete(build.id));
    return walk;
  }

  async compare(from: Link<'build'>, to: Link<'build'>, task: Task): Promise<Results['sharing']> {
    const [older, newer] = [await this.of(from, task), await this.of(to, task)];
    const kinds = KINDS.map((kind) => {
      const idsIn = (held: Map<string, Kind>) => [...held.keys().filter((id) => held.get(id) === kind)];
      const [before, after] = [idsIn(older), idsIn(newer)];
      const shared = before.filter((id) => newer.has(id)).length;
      return { kind, shared, onlyFrom: before.length - shared, onlyTo: after.length - shared };
    });
    return { kinds: kinds.filter(({ shared, onlyFrom, onlyTo }) => shared + onlyFrom + onlyTo > 0) };
  }

  async #walk(build: Link<'build'>, task: Task): Promise<Map<string, Kind>> {
    const held = new Map<string, Kind>();
    const stack: Link[] = [build];
    for (let link = stack.pop(); link; link = stack.pop()) {
      if (held.has(link.id)) continue;
      held.set(link.id, link.kind);
      if (link.kind !== 'artifact') stack.push(...linksOf(await this.#objects.read(link)));
      else for (const { id, kind } of await this.#under(link, task)) held.set(id, kind);
    }
    return held;
  }

  async #under(artifact: Link, task: Task): Promise<Link[]> {
    const known = this.#underArtifacts.get(artifact.id);
    if (known) return known;
    const links: Link[] = [];
    for await (const link of reachable(this.#objects, [artifact])) {
      links.push(link);
      if (checkpointDue()) await checkpoint(task);
    }
    this.#underArtifacts.set(artifact.id, links, links.length);
    return links;
  }
}
