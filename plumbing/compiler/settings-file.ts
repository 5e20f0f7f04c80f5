import fs from 'node:fs';
import type * as z from 'zod/mini';
import { hasCode, LoreError, messageOf } from '../../objects/errors.ts';
import { ifPresent } from '../../objects/store/disk.ts';
import { decodeText } from './parsers/decode-text.ts';
import { normaliseText } from './parsers/normalise-text.ts';
import { readPlainYaml } from './parsers/plain-yaml.ts';

/** The text of a file of settings, in whatever encoding and line ending an editor saved it. */
export async function settingsText(name: string, bytes: Uint8Array): Promise<string> {
  try {
    return normaliseText((await decodeText(bytes)).text);
  } catch (error) {
    throw new LoreError('LORE_E_CONFIG_INVALID', `${name} is not text: ${messageOf(error)}.`, 'Save it as UTF-8.');
  }
}

/** Why the system would not read a file, in words. */
export const readFault = (error: unknown): string =>
  hasCode(error, 'EACCES', 'EPERM') ? 'permission is denied' : messageOf(error);

/** The text of the file of settings at `absolute`, which errors call `name`, or `undefined` if there is none. */
export async function readSettings(name: string, absolute: string): Promise<string | undefined> {
  let bytes: Buffer | undefined;
  try {
    bytes = ifPresent(() => fs.readFileSync(absolute));
  } catch (error) {
    throw new LoreError(
      'LORE_E_SOURCE_UNREADABLE',
      `${name} cannot be read: ${readFault(error)}.`,
      'Make it readable.',
    );
  }
  return bytes && settingsText(name, bytes);
}

/** Like `parseYamlFile`, but loads the `yaml` package only for settings that are faulty or not plain. */
export async function parseSettings<Schema extends z.ZodMiniType>(
  name: string,
  text: string,
  schema: Schema,
): Promise<z.infer<Schema>> {
  const value = readPlainYaml(text);
  const plain = value && schema.safeParse(value);
  return plain?.success ? plain.data : (await import('./yaml-file.ts')).parseYamlFile(name, text, schema);
}
