import { hasCode, LoreError } from '../../objects/errors.ts';
import { Link, shortBuildId } from '../../objects/link.ts';
import type { Host, OpenBuild, ServedHistory } from './host.ts';
import { buildsNamed } from './revision-candidates.ts';

const MOST_BUILDS_TRIED = 4;

/** A host's builds as a client may see them: those that were once active, or only the active one. */
export class ServedBuilds {
  readonly #host: Host;
  readonly #pastBuilds: boolean;

  constructor(host: Host, { pastBuilds }: { pastBuilds: boolean }) {
    this.#host = host;
    this.#pastBuilds = pastBuilds;
  }

  async history(): Promise<ServedHistory> {
    const { stack, builds } = await this.#host.history();
    if (this.#pastBuilds) return { stack, builds };
    return { stack: stack.slice(0, 1), builds: builds.filter(({ id }) => id === stack[0]) };
  }

  async open(revision = 'active'): Promise<OpenBuild> {
    return this.#host.open(revision === 'active' ? undefined : await this.resolve(revision));
  }

  /**
   * Runs `work` on one build. A build that others have overtaken may keep losing its index to them, and then `work`
   * starts again on what `revision` names by now.
   */
  async answer<Result>(revision: string | undefined, work: (open: OpenBuild) => Promise<Result>): Promise<Result> {
    let open = await this.open(revision);
    for (let tried = 1; ; tried++) {
      try {
        return await work(open);
      } catch (error) {
        if (!hasCode(error, 'LORE_E_LOCK_HELD') || tried === MOST_BUILDS_TRIED) throw error;
        const latest = await this.open(revision);
        if (latest.link.id === open.link.id) throw error;
        open = latest;
      }
    }
  }

  /** A view in which `held` is the active build, for an answer that takes several calls. */
  holding(held: OpenBuild): ServedBuilds {
    const host: Host = {
      history: () => this.#host.history(),
      open: async (build) => (build === undefined || build.id === held.link.id ? held : this.#host.open(build)),
    };
    return new ServedBuilds(host, { pastBuilds: this.#pastBuilds });
  }

  /** A build that is withheld fails just as one that never existed. */
  async resolve(revision: string): Promise<Link<'build'>> {
    const history = await this.history();
    const [id, ...others] = buildsNamed(revision, history);
    if (id === undefined) {
      throw new LoreError(
        'LORE_E_UNKNOWN_REVISION',
        `No build that is served here is named ${revision}.`,
        history.builds.length > 1
          ? 'Name one that was once active, by its ID, its tag or active~N. The build description lists them.'
          : 'This server serves only its active build, so name none.',
      );
    }
    if (others.length > 0) {
      const names = [id, ...others].slice(0, 5).map(shortBuildId).join(', ');
      throw new LoreError('LORE_E_AMBIGUOUS_REVISION', `${revision} could be any of ${names}.`, 'Give more of the ID.');
    }
    return new Link('build', id);
  }
}
