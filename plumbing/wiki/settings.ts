import fs from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { isWithin, normalisePath } from '../../objects/names.ts';
import { isNeverSource } from '../compiler/discovery/exclusions.ts';
import { isInside, type Project } from '../compiler/project.ts';
import type { Environment } from '../environment.ts';
import { STORE_FOLDER } from '../repository.ts';
import { KEY_VARIABLE, type ModelSettings } from './model/endpoint.ts';

/** Room for the instructions, the longest chunk and an article. */
const LEAST_PROMPT_TOKENS = 3000;

export interface WikiFolder {
  /** As a build names it. */
  path: string;
  absolute: string;
  /** Where a change waits while it is being written. */
  journal: string;
}

const invalid = (message: string, step: string) => new LoreError('LORE_E_CONFIG_INVALID', message, step);

/** Follows links as far as the path exists. */
const nearestRealPath = (path: string): string =>
  fs.existsSync(path) ? fs.realpathSync(path) : join(nearestRealPath(dirname(path)), relative(dirname(path), path));

const absoluteOf = (root: string, setting: string): string => resolve(root, setting.replaceAll('\\', '/'));

/** The setting `wiki.folder` as a build names it. */
export const wikiPathOf = (root: string, setting: string): string =>
  normalisePath(relative(root, absoluteOf(root, setting)).split(sep).join('/'));

export function wikiFolderOf({ root, config, sources }: Project): WikiFolder {
  const [absolute, path] = [absoluteOf(root, config.wiki.folder), wikiPathOf(root, config.wiki.folder)];
  const isOwnFolder =
    path !== '' && isInside(root, absolute) && !path.split('/').some((name) => isNeverSource('', name));
  if (!isOwnFolder || nearestRealPath(absolute) !== join(fs.realpathSync(root), relative(root, absolute))) {
    const message = `The wiki's folder, ${config.wiki.folder}, must lie within the project and not be a link.`;
    throw invalid(message, 'Set wiki.folder in lore.yaml to a folder of its own, such as wiki.');
  }
  if (fs.statSync(absolute, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw invalid(`${path} is a file, so it cannot hold the wiki.`, 'Set wiki.folder in lore.yaml to another name.');
  }
  if (!sources.some(({ mount, outside }) => !outside && isWithin(path, mount))) {
    throw invalid(
      `${path} is not among the sources, so no build would hold the wiki.`,
      `Create that folder and add it to sources in lore.yaml, or set wiki.folder to one within a source.`,
    );
  }
  return { path, absolute, journal: join(root, STORE_FOLDER, 'wiki-journal.json') };
}

/** The key's variable has a fixed name, so that a project's `lore.yaml` cannot ask for any other secret. */
export function modelSettingsOf({ config }: Project, env: Environment): ModelSettings {
  const { endpoint, model, contextTokens, replyTokens, timeoutSeconds } = config.wiki;
  if (endpoint === undefined || model === undefined) {
    throw invalid(
      'The wiki needs a model, and lore.yaml names none. There is no default.',
      'Add, for example: wiki: { endpoint: "http://127.0.0.1:11434/v1", model: llama3.1 }',
    );
  }
  const url = URL.parse(endpoint);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw invalid(`wiki.endpoint is not an HTTP address: ${endpoint}`, 'Start it with http:// or https://.');
  }
  if (url.username || url.password) {
    throw invalid('wiki.endpoint holds a name or a password.', `Take it out, and put the key in ${KEY_VARIABLE}.`);
  }
  url.pathname = `${url.pathname.replace(/(?:\/chat\/completions)?\/*$/, '')}/chat/completions`;
  if (contextTokens - replyTokens < LEAST_PROMPT_TOKENS) {
    const message = `wiki.contextTokens must exceed wiki.replyTokens by ${LEAST_PROMPT_TOKENS} or more.`;
    throw invalid(message, 'Raise the first or lower the second.');
  }
  const key = env[KEY_VARIABLE]?.trim() || undefined;
  if (key && !/^[!-~]+$/.test(key)) {
    throw invalid(`${KEY_VARIABLE} holds a space or a character that no key has.`, 'Set it to the key alone.');
  }
  return { url, model, key, contextTokens, replyTokens, timeoutSeconds };
}
