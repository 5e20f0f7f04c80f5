import * as z from 'zod/mini';
import { count } from '../../../objects/kinds/fields.ts';
import type { CacheFiles } from '../../../objects/store/cache-files.ts';
import { conversationStateSchema } from './conversation.ts';
import { bookmarksName } from './format.ts';
import { turnTreeStateSchema } from './turn-tree.ts';

const bookmarkSchema = z.object({
  /** What that reading made. Every object that the bookmark names lies under it. */
  artifact: z.string(),
  /** The digest of the parser and its options. */
  digest: z.string(),
  /** The length and hash of the whole lines that were read. */
  size: count,
  hash: z.string(),
  conversation: conversationStateSchema,
  tree: turnTreeStateSchema,
});

/** Where the reading of a transcript stopped. */
export type Bookmark = z.infer<typeof bookmarkSchema>;

export const readBookmarks = (cache: CacheFiles, path: string): Bookmark[] =>
  z.array(bookmarkSchema).safeParse(cache.read(bookmarksName(path))).data ?? [];

export const writeBookmarks = (cache: CacheFiles, path: string, bookmarks: Bookmark[]): void =>
  cache.write(bookmarksName(path), bookmarks);
