import { readLayout } from '../../objects/document.ts';
import type { Build } from '../../objects/kinds/build.ts';
import type { ArtifactEntry } from '../../objects/kinds/tree.ts';
import { isWithin } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { walkFiles } from '../../objects/tree-walk.ts';
import { authorshipOf } from '../../runtime/model-written.ts';
import { TRANSCRIPT_PARSER, transcriptCount } from '../../runtime/transcripts/turn.ts';
import { citedForm } from './line.ts';

export interface ChunkPlace {
  id: string;
  path: string;
}

export interface Passage {
  id: string;
  headingPath: string[];
  text: string;
}

/** The files of a build that lie outside the wiki, and the chunks that they hold. */
export class Sources {
  readonly entries = new Map<string, ArtifactEntry>();
  /** The wiki's own files in the build. */
  readonly articlePaths = new Set<string>();
  readonly #objects: Objects;
  readonly #chunks = new Map<string, Map<string, string>>();
  #everywhere: Map<string, ChunkPlace> | undefined;

  private constructor(objects: Objects) {
    this.#objects = objects;
  }

  static async of(objects: Objects, build: Build, wikiPath: string): Promise<Sources> {
    const sources = new Sources(objects);
    const hasTranscripts = transcriptCount(build) > 0;
    for await (const { path, entry } of walkFiles(objects, build.tree)) {
      if (!('artifact' in entry)) continue;
      // An article would carry a private conversation past `--include-transcripts`.
      if (hasTranscripts && (await objects.read(entry.artifact)).parser.name === TRANSCRIPT_PARSER) continue;
      // Where the file system ignores case, the folder may be spelt otherwise than its setting.
      if (isWithin(path.toLowerCase(), wikiPath.toLowerCase())) sources.articlePaths.add(path);
      else sources.entries.set(path, entry);
    }
    return sources;
  }

  /** A model's text is no source for a model, wherever someone has copied it. */
  async isModelWritten(path: string): Promise<boolean> {
    const entry = this.entries.get(path);
    return entry !== undefined && 'modelWritten' in authorshipOf(await this.#objects.read(entry.artifact));
  }

  /** The whole IDs of a file's chunks, by their cited form. Reads no text. */
  async chunksOf(path: string): Promise<Map<string, string>> {
    const chunks =
      this.#chunks.get(path) ?? new Map((await this.#layout(path)).map(({ chunk }) => [citedForm(chunk.id), chunk.id]));
    this.#chunks.set(path, chunks);
    return chunks;
  }

  /** Each distinct chunk of a file that `isWanted`, in order. */
  async passagesOf(path: string, isWanted: (cited: string) => boolean): Promise<Passage[]> {
    const passages = new Map<string, Passage>();
    for (const { chunk, headingPath } of await this.#layout(path)) {
      if (passages.has(chunk.id) || !isWanted(citedForm(chunk.id))) continue;
      const { text } = await this.#objects.read(chunk);
      if (text.trim() !== '') passages.set(chunk.id, { id: chunk.id, headingPath, text });
    }
    return [...passages.values()];
  }

  /** Where a cited chunk stands now. The other files are read only if it is no longer at `lastPath`. */
  async locate(cited: string, lastPath = ''): Promise<ChunkPlace | undefined> {
    const id = (await this.chunksOf(lastPath)).get(cited);
    if (id) return { id, path: lastPath };
    if (!this.#everywhere) {
      this.#everywhere = new Map();
      for (const path of [...this.entries.keys()].reverse()) {
        for (const [short, id] of await this.chunksOf(path)) this.#everywhere.set(short, { id, path });
      }
    }
    return this.#everywhere.get(cited);
  }

  async #layout(path: string) {
    const entry = this.entries.get(path);
    return entry ? (await readLayout(this.#objects, entry.artifact)).chunks : [];
  }
}
