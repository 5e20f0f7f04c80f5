import type { Artifact } from '../objects/kinds/artifact.ts';

/** A source declares this with `modelWritten: true` in its front matter, as each article of `lore wiki` does. */
export const authorshipOf = ({ frontMatter }: Artifact): { modelWritten?: true } =>
  frontMatter?.modelWritten === true ? { modelWritten: true } : {};
