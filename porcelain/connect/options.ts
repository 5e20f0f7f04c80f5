import { resolve } from 'node:path';
import type { Flag } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { closest } from '../shell/closest.ts';
import type { Client } from './clients/client.ts';
import { CLIENTS } from './clients/clients.ts';
import { machineOf } from './machine.ts';
import { findProjectNear, type Site, siteOf } from './site.ts';

export const CLIENT_NAMES = [...CLIENTS.map(({ id }) => id), 'all'];

export const PROJECT_FLAG: Flag = {
  value: 'path',
  help: 'The project (default: the one at, above or just below here)',
};
export const DRY_RUN_FLAG: Flag = { help: 'Show the plan, and change nothing' };

export function siteFor(context: Context, project: string | undefined): Site {
  const root = project === undefined ? findProjectNear(context.cwd) : resolve(context.cwd, project);
  return siteOf(root, context.cwd, machineOf(context));
}

/** `choices` is all that the command takes, for the refusal. */
export function clientNamed(name: string, choices: string[]): Client {
  const client = CLIENTS.find(({ id, program }) => name === id || name === program);
  if (client) return client;
  const meant = closest(name, choices);
  const step = meant ? `Did you mean ${meant}?` : `Choose one of ${choices.join(', ')}.`;
  throw invalidArgument(`There is no client "${name}".`, step);
}
