import { readLayout, textOfChunks } from '../../objects/document.ts';
import { compileFile } from '../../plumbing/compiler/compile-file.ts';
import { formatOfPath } from '../../plumbing/compiler/parsers/formats.ts';
import { readingOf } from '../../plumbing/compiler/reading.ts';
import { memoryStore } from './memory-build.ts';

/** Compiles one file and reads it back from its objects. A file that is not read gives `{ skipped, reason }`. */
export async function readDocument(name, content, options = {}) {
  const { objects, writer } = memoryStore();
  const compiled = await compileFile(Buffer.from(content), readingOf(formatOfPath(name), options, false), writer);
  if (compiled.skipped) return { skipped: compiled.skipped, reason: compiled.reason };
  const artifact = await objects.read(compiled.artifact);
  const layout = await readLayout(objects, artifact);
  return {
    id: compiled.artifact.id,
    artifact,
    text: await textOfChunks(objects, layout.chunks),
    chunks: await Promise.all(layout.chunks.map(async (at) => ({ ...at, ...(await objects.read(at.chunk)) }))),
    sections: layout.sections,
    headings: layout.sections.map(({ depth, title }) => `${depth} ${title}`),
    warnings: artifact.warnings.map(({ code }) => code),
  };
}

export const textOfDocument = async (name, content) => (await readDocument(name, content)).text?.trimEnd();
