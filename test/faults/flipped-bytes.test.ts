import fs from 'node:fs';
import { expect, test } from 'vitest';
import { documentText } from '../../objects/document.ts';
import { Link } from '../../objects/link.ts';
import { checkStore } from '../../plumbing/fsck.ts';
import { Repository } from '../../plumbing/repository.ts';
import { findSource } from '../../runtime/sources/find-source.ts';
import { projectWith } from '../support/cli.ts';

const TEXT = '# Harbour\n\nA lantern burns on the granite quay.\n';

async function readActive({ store, objects }) {
  const { artifact } = await findSource(objects, new Link('build', store.refs().active), 'a.md');
  return documentText(objects, artifact);
}

test.each(['objects/*.pack', 'objects/*.idx', 'refs', 'log'])(
  'no flipped byte in %s is missed or served',
  async (pattern) => {
    const project = projectWith({ 'a.md': TEXT });
    project.lore('build');
    project.write({ '.lore/cache': null });
    const [file] = fs.globSync(project.path('.lore', pattern));
    const sound = fs.readFileSync(file);
    for (let at = 0; at < sound.length; at++) {
      fs.writeFileSync(file, sound.with(at, sound[at] ^ (1 << (at % 8))));
      const repository = new Repository(project.root, project.env);
      const answer = await readActive(repository).catch((error) => error.code);
      expect(answer === TEXT || /^LORE_E_(OBJECT|STORE)_(DAMAGED|MISSING)$/.test(answer), `byte ${at}: ${answer}`).toBe(
        true,
      );
      expect((await checkStore(repository)).problems, `byte ${at}`).not.toEqual([]);
      repository.close();
    }
  },
);
