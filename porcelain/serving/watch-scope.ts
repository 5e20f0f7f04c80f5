import fs from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { joinPath } from '../../objects/names.ts';
import { ifPresent } from '../../objects/store/disk.ts';
import { CONFIG_FILE } from '../../plumbing/compiler/config.ts';
import { type Discovery, discover } from '../../plumbing/compiler/discovery/discover.ts';
import { isNeverSource, isToolFolder } from '../../plumbing/compiler/discovery/exclusions.ts';
import { IGNORE_FILES } from '../../plumbing/compiler/discovery/ignore-scope.ts';
import { isInside, type Source } from '../../plumbing/compiler/project.ts';
import { nameInBuild } from '../../plumbing/compiler/transcripts/format.ts';
import type { Repository } from '../../plumbing/repository.ts';

const realPath = (path: string): string => ifPresent(() => fs.realpathSync(path)) ?? path;

/** Which paths on disk can change a build, as the settings and ignore files stood when it was made. */
export class WatchScope {
  readonly roots: string[];
  /** Whether an event at one path can mean a change at another. */
  readonly hasLinks: boolean;
  readonly #root: string;
  readonly #sources: Source[];
  readonly #ignored: Set<string>;
  /** Folders that hold sources, although their names are those of tools' folders or of leftovers. */
  readonly #wanted = new Set<string>();

  private constructor(root: string, sources: Source[], { files, ignored }: Pick<Discovery, 'files' | 'ignored'>) {
    this.#root = realPath(root);
    this.#sources = sources.map((source) => ({ ...source, absolute: realPath(source.absolute) }));
    const outside = this.#sources.map(({ absolute }) => absolute).filter((path) => !isInside(this.#root, path));
    this.roots = [this.#root, ...outside];
    this.hasLinks = sources.some((source) => source.followSymlinks);
    // What one source leaves out, another may take.
    this.#ignored = new Set(ignored);
    for (const steps of files.map(({ path }) => path.split('/'))) {
      let path = '';
      for (const step of steps) {
        path = joinPath(path, step);
        this.#ignored.delete(path);
        if (isToolFolder(step) || isNeverSource(path, step)) this.#wanted.add(path);
      }
    }
  }

  /** A project that cannot be read is still watched, so that its repair is seen. The build reports the fault. */
  static async of(repository: Repository): Promise<WatchScope> {
    const project = await repository.project().catch(() => undefined);
    const found = project && (await discover(project).catch(() => undefined));
    return new WatchScope(repository.root, project?.sources ?? [], found ?? { files: [], ignored: [] });
  }

  /** Whether a change to this file can change what any other file gives. */
  isSetting(absolute: string): boolean {
    return absolute === join(this.#root, CONFIG_FILE) || IGNORE_FILES.includes(basename(absolute));
  }

  /** Where a file or folder lies in the build: once for each source that takes it. */
  pathsOf(absolute: string): string[] {
    const name = basename(absolute);
    return this.#sources.flatMap((source) => {
      if (!isInside(source.absolute, absolute)) return [];
      const names = relative(source.absolute, absolute).normalize('NFC').split(sep);
      const within = (source.transcripts ? names.map(nameInBuild) : names).join('/');
      if (within === '') return [source.mount];
      const path = joinPath(source.mount, within);
      const isLeftOut =
        this.#ignored.has(path) || ((isNeverSource(path, name) || isToolFolder(name)) && !this.#wanted.has(path));
      return isLeftOut ? [] : [path];
    });
  }

  concerns(absolute: string): boolean {
    if (absolute === this.#root || this.isSetting(absolute) || this.pathsOf(absolute).length > 0) return true;
    return this.#sources.some((source) => isInside(absolute, source.absolute));
  }
}
