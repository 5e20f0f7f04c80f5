import type * as z from 'zod/mini';
import { LoreError, messageOf } from '../../objects/errors.ts';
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

/** Like `parseYamlFile`, but loads the `yaml` package only for settings that are faulty or not plain. */
export async function parseSettings<Schema extends z.ZodMiniType>(
  name: string,
  text: string,
  schema: Schema,
): Promise<z.infer<Schema>> {
  const plain = schema.safeParse(readPlainYaml(text));
  return plain.success ? plain.data : (await import('./yaml-file.ts')).parseYamlFile(name, text, schema);
}
