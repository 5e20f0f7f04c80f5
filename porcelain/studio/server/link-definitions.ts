import MarkdownIt from 'markdown-it';
import { readLayout } from '../../../objects/document.ts';
import type { Artifact } from '../../../objects/kinds/artifact.ts';
import type { Objects } from '../../../objects/reader.ts';
import type { LinkDefinitions } from '../protocol.ts';

/** A definition may stand anywhere, so the whole text is parsed. Past this size, that would hold up the page. */
const MOST_BYTES = 2_000_000;

const parser = new MarkdownIt({ html: true });

export async function readLinkDefinitions(objects: Objects, artifact: Artifact): Promise<LinkDefinitions> {
  if (!/markdown|mdx/.test(artifact.mediaType) || artifact.size > MOST_BYTES) return {};
  const { chunks } = await readLayout(objects, artifact);
  const text = (await Promise.all(chunks.map(({ chunk }) => objects.read(chunk)))).map((each) => each.text).join('');
  const found: { references?: Record<string, { href: string; title: string }> } = {};
  if (text.includes(']:')) parser.block.parse(text, parser, found, []);
  // markdown-it knows no footnotes, and takes a short one for a link.
  const links = Object.entries(found.references ?? {}).filter(([label]) => !label.startsWith('^'));
  return Object.fromEntries(links.map(([label, { href }]) => [label, href]));
}
