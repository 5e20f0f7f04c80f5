import fs from 'node:fs';
import { relative, sep } from 'node:path';
import { encodeValue } from '../objects/codec.ts';
import { LoreError, messageOf } from '../objects/errors.ts';
import { Link } from '../objects/link.ts';
import { normalisePath } from '../objects/names.ts';
import { decodeForeignObject, linksOf } from '../objects/object.ts';
import { parseObjectJson } from '../objects/object-json.ts';
import { sha256 } from '../objects/store/hash.ts';
import type { EncodedObject } from '../objects/writer.ts';
import { SKIP_MESSAGES } from '../runtime/warnings.ts';
import { invalidArgument } from './command/input.ts';
import { formatOfPath } from './compiler/parsers/formats.ts';
import { parseAll } from './compiler/parsing/parse-all.ts';
import { isInside, type Project } from './compiler/project.ts';
import { readingsOf, transcriptReading } from './compiler/survey.ts';
import { isTranscriptName } from './compiler/transcripts/format.ts';
import type { Repository } from './repository.ts';
import type { Task } from './task.ts';

/** An object with those under it that may be new, children first. */
export interface Hashed {
  link: Link;
  objects: EncodedObject[];
}

function encodeJson(text: string): Uint8Array {
  try {
    return encodeValue(parseObjectJson(text));
  } catch (error) {
    throw invalidArgument(
      `The input is not an object: ${messageOf(error)}.`,
      'Write it as `lore cat-object` prints one.',
    );
  }
}

/** Checks one object, given as its exact bytes or as the JSON of `cat-object`. */
export function hashObject(input: Buffer): Hashed {
  const text = input.toString().trim();
  const bytes = text.startsWith('{') ? encodeJson(text) : input;
  const id = sha256(bytes);
  const kind = decodeForeignObject(id, bytes).type;
  return { link: new Link(kind, id), objects: [{ kind, id, bytes }] };
}

/** Compiles one file into the artifact that a build of `project` would make of it. */
export async function hashSource(project: Project, absolute: string, task: Task): Promise<Hashed> {
  const path = normalisePath(relative(project.root, absolute).split(sep).join('/'));
  const stats = fs.statSync(absolute, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new LoreError('LORE_E_NOT_FOUND', `${absolute} is not a file.`, 'Check the path.');
  const format = formatOfPath(path);
  const refusal = (reason: string) => new LoreError('LORE_E_PARSE_FAILED', `${path}: ${reason}`, 'Name another file.');
  if (!format) throw refusal(SKIP_MESSAGES.unsupported);
  if (stats.size > project.config.limits.maxFileBytes) throw refusal(SKIP_MESSAGES['too-large']);

  const transcripts = project.sources.find(
    (source) => source.transcripts && isTranscriptName(path) && isInside(source.absolute, absolute),
  )?.transcripts;
  const { reading } = transcripts ? transcriptReading(transcripts) : readingsOf(project)(path, format);
  const job = { path, absolute, size: stats.size, reading, index: false };
  let hashed: Hashed | undefined;
  await parseAll(
    [job],
    project.config.limits,
    async (_, result) => {
      if (result.outcome === 'skipped') throw refusal(result.reason);
      if (result.outcome === 'parsed')
        hashed = { link: new Link('artifact', result.artifact), objects: result.objects };
    },
    task,
  );
  if (!hashed) throw refusal('it is gone');
  return hashed;
}

/** Stores the objects, if all that they link to is there and of the right kind. `gc` spares them for a day. */
export function storeObjects(repository: Repository, { link, objects }: Hashed, task: Task): Promise<void> {
  return repository.exclusive(task, async (transaction) => {
    for (const object of objects) transaction.draft.add(object);
    for (const child of linksOf(await repository.objects.read(link))) await repository.objects.read(child);
    transaction.keepRecent([link]);
  });
}
