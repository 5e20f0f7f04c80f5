import { readLayout } from '../../../objects/document.ts';
import type { Link } from '../../../objects/link.ts';
import type { Objects } from '../../../objects/reader.ts';
import { RecentCache } from '../../../objects/recent-cache.ts';
import { walkFiles } from '../../../objects/tree-walk.ts';
import { checkpoint, checkpointDue, type Task } from '../../../plumbing/task.ts';
import { estimateTokens } from '../../../runtime/context/tokens.ts';

const REMEMBERED_ARTIFACTS = 200_000;

/** Estimates the tokens of documents. It remembers each artifact, so a new build costs only its changed files. */
export class TokenCounter {
  readonly #objects: Objects;
  readonly #known = new RecentCache<string, number>(REMEMBERED_ARTIFACTS);

  constructor(objects: Objects) {
    this.#objects = objects;
  }

  async ofArtifact(artifact: Link<'artifact'>, task: Task): Promise<number> {
    const known = this.#known.get(artifact.id);
    if (known !== undefined) return known;
    let tokens = 0;
    for (const { chunk } of (await readLayout(this.#objects, artifact)).chunks) {
      tokens += estimateTokens((await this.#objects.read(chunk)).text);
      if (checkpointDue()) await checkpoint(task);
    }
    this.#known.set(artifact.id, tokens, 1);
    return tokens;
  }

  async ofBuild(build: Link<'build'>, task: Task): Promise<{ path: string; tokens: number }[]> {
    const files = [];
    for await (const { path, entry } of walkFiles(this.#objects, (await this.#objects.read(build)).tree)) {
      if ('artifact' in entry) files.push({ path, tokens: await this.ofArtifact(entry.artifact, task) });
    }
    return files;
  }
}
