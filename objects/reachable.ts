import type { Link } from './link.ts';
import { linksOf } from './object.ts';
import type { Objects } from './reader.ts';

/**
 * Every object reachable from `roots`, once, parents first and in link order. IDs already in `seen` are passed over
 * with all that lies under them, and each yielded ID joins it. Chunks link to nothing, so they are not read.
 */
export async function* reachable(objects: Objects, roots: Link[], seen = new Set<string>()): AsyncGenerator<Link> {
  const stack = roots.toReversed();
  for (let link = stack.pop(); link; link = stack.pop()) {
    if (seen.has(link.id)) continue;
    seen.add(link.id);
    yield link;
    if (link.kind === 'chunk') continue;
    for (const child of linksOf(await objects.read(link)).reverse()) stack.push(child);
  }
}
