export const KINDS = ['build', 'tree', 'artifact', 'node', 'chunk', 'table', 'rows', 'blob'] as const;
export type Kind = (typeof KINDS)[number];

/** Gives the SHA-256 of `bytes` in lower-case hex. */
export type Hasher = (bytes: Uint8Array) => string;

export const ID_PATTERN = /^[0-9a-f]{64}$/;
const BUILD_PREFIX = 'lore_';

/** A link as the bytes hold it: an ID whose kind only a schema can tell. */
export class BareLink {
  readonly id: string;

  constructor(id: string) {
    this.id = id;
  }

  toJSON() {
    return { '/': this.id };
  }
}

/** An object's ID together with the kind that it must have. */
export class Link<K extends Kind = Kind> extends BareLink {
  readonly kind: K;

  constructor(kind: K, id: string) {
    super(id);
    this.kind = kind;
  }
}

/** The public name of a build: `lore_` and the ID of its root object. */
export const buildIdOf = (build: Link<'build'>): string => BUILD_PREFIX + build.id;

/** Takes a full build ID, with or without its prefix. */
export const buildLink = (buildId: string): Link<'build'> => new Link('build', withoutBuildPrefix(buildId));

export const withoutBuildPrefix = (text: string): string =>
  text.startsWith(BUILD_PREFIX) ? text.slice(BUILD_PREFIX.length) : text;

/** The form shown to people. Any unique prefix is a valid revision. */
export const shortBuildId = (build: Link<'build'> | string): string =>
  BUILD_PREFIX + withoutBuildPrefix(typeof build === 'string' ? build : build.id).slice(0, 12);
