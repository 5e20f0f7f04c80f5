import fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, parse, parseDocument } from 'yaml';
import type { EmbeddingProfile } from '../../objects/kinds/embedding-profile.ts';
import { replaceDurably } from '../../objects/store/disk.ts';
import { CONFIG_FILE } from '../../plumbing/compiler/config.ts';
import { settingsText } from '../../plumbing/compiler/settings-file.ts';

const KEY = 'semantic';

function blockOf(profile: EmbeddingProfile): string {
  const lines = (values: object, indent: string): string[] =>
    Object.entries(values).flatMap(([key, value]) =>
      typeof value === 'object'
        ? [`${indent}${key}:\n`, ...lines(value, `${indent}  `)]
        : [`${indent}${key}: ${JSON.stringify(value)}\n`],
    );
  return lines({ [KEY]: profile }, '').join('');
}

/** `text` with `profile` as its semantic setting, or with none. Every other line stays as it was written. */
export function withProfile(text: string, profile: EmbeddingProfile | undefined): string {
  const document = parseDocument(text, { merge: true });
  const { [KEY]: _, ...others } = document.toJS();
  const wanted = { ...others, ...(profile && { [KEY]: profile }) };
  const pair = isMap(document.contents) ? document.contents.items.find(({ key }) => String(key) === KEY) : undefined;
  const block = profile ? blockOf(profile) : '';
  const spliced =
    pair && isNode(pair.value)
      ? text.slice(0, pair.key.range[0]) + block + text.slice(pair.value.range[1])
      : text.replace(/(?<=[^\n])$/, '\n') + block;
  if (parseDocument(spliced).errors.length === 0 && isDeepStrictEqual(parse(spliced, { merge: true }), wanted)) {
    return spliced;
  }
  // The file is one flow mapping, is indented, or ends its document early, so it is written anew.
  if (profile) document.set(KEY, profile);
  else document.delete(KEY);
  return document.toString();
}

/** Writes the setting to `lore.yaml`, as UTF-8 with the file's own line ends. Gives the way to undo that. */
export async function writeProfile(root: string, profile: EmbeddingProfile | undefined): Promise<() => void> {
  const path = fs.realpathSync(join(root, CONFIG_FILE));
  const before = fs.readFileSync(path);
  const text = withProfile(await settingsText(CONFIG_FILE, before), profile);
  replaceDurably(path, before.includes('\r') ? text.replaceAll('\n', '\r\n') : text);
  return () => replaceDurably(path, before);
}
