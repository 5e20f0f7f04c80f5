import { standingOf, withStanding } from '../../objects/kinds/tree.ts';
import { baseName } from '../../objects/names.ts';
import { ObjectReader } from '../../objects/reader.ts';
import { sha256 } from '../../objects/store/hash.ts';
import { editTree } from '../../objects/tree-edit.ts';
import { objectWriter } from '../../objects/writer.ts';
import { compileFile } from '../../plumbing/compiler/compile-file.ts';
import { formatOfPath } from '../../plumbing/compiler/parsers/formats.ts';
import { readingOf } from '../../plumbing/compiler/reading.ts';
import { describeBuild } from '../../plumbing/compiler/tally.ts';

/** A store in memory. `build` takes contents by path, and optionally status, authority and supersedes by path. */
export function memoryStore() {
  const bytes = new Map();
  const objects = new ObjectReader(bytes, sha256);
  const writer = objectWriter(sha256, (object) => bytes.set(object.id, object.bytes));

  async function build(files, standings = {}) {
    const edits = new Map();
    for (const [path, content] of Object.entries(files)) {
      const compiled = await compileFile(Buffer.from(content), readingOf(formatOfPath(path), {}, false), writer);
      const entry = { name: baseName(path), artifact: compiled.artifact };
      edits.set(
        path,
        compiled.skipped
          ? { name: entry.name, skipped: compiled.skipped }
          : withStanding(entry, { ...standingOf(entry), ...standings[path] }),
      );
    }
    const tree = await editTree(objects, writer, undefined, edits);
    return writer.write(await describeBuild(objects, tree, { name: 'test', settings: { sources: [''] } }));
  }

  return { bytes, objects, writer, build };
}
