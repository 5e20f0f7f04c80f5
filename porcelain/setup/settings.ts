import { join } from 'node:path';
import * as z from 'zod/mini';
import { columns } from '../../plumbing/command/wording.ts';
import { CONFIG_FILE } from '../../plumbing/compiler/config.ts';
import { versionOf } from '../../plumbing/compiler/parsers/format.ts';
import { FORMATS } from '../../plumbing/compiler/parsers/formats.ts';
import { parseSettings, readSettings } from '../../plumbing/compiler/settings-file.ts';
import { readVariable, VARIABLE_NAMES, VARIABLES } from '../../plumbing/environment.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { PROFILES } from '../../runtime/context/profiles.ts';

export interface Setting {
  /** Keys and list positions, joined by dots. */
  path: string;
  value: unknown;
  layer: 'default' | typeof CONFIG_FILE | 'environment';
  /** The variable that sets it, if one can. */
  variable?: string;
  /** Nothing can set it. */
  fixed?: true;
}

const FIXED = /^(?:context\.budgets|parsers)\./;

const isBranch = (value: unknown): value is object =>
  typeof value === 'object' &&
  value !== null &&
  (!Array.isArray(value) || value.some((item) => typeof item === 'object'));

function leavesOf(value: unknown, path = ''): [path: string, value: unknown][] {
  if (!isBranch(value)) return value === undefined ? [] : [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, path === '' ? key : `${path}.${key}`));
}

export const settingLines = (settings: Setting[]): string[] =>
  columns(
    settings.map(({ path, value, layer, variable, fixed }) => [
      path,
      fixed ? 'fixed' : layer,
      JSON.stringify(value) + (variable ? `  (${variable})` : ''),
    ]),
  );

/** Every setting in force, with the layer that supplied it. */
export async function effectiveSettings(repository: Repository): Promise<Setting[]> {
  const { config } = await repository.project();
  const text = (await readSettings(CONFIG_FILE, join(repository.root, CONFIG_FILE))) ?? '';
  const written = new Map(leavesOf(await parseSettings(CONFIG_FILE, text, z.unknown())));
  const budgets = Object.fromEntries(Object.entries(PROFILES).map(([name, { budget }]) => [name, budget]));
  const parsers = FORMATS.map((format) => [format.name, { version: versionOf(format), extensions: format.extensions }]);
  const all = {
    ...config,
    context: { defaultProfile: null, ...config.context, budgets },
    parsers: Object.fromEntries(parsers),
  };
  return [
    ...leavesOf(all).map(
      ([path, value]): Setting => ({
        path,
        value,
        layer: written.has(path) ? CONFIG_FILE : 'default',
        ...(FIXED.test(path) && { fixed: true }),
      }),
    ),
    ...VARIABLE_NAMES.map(
      (variable): Setting => ({
        path: VARIABLES[variable].setting,
        value: readVariable(repository.env, variable),
        layer: repository.env[variable] === undefined ? 'default' : 'environment',
        variable,
      }),
    ),
  ];
}
