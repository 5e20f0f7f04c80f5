import type { Invocation, Machine } from '../machine.ts';
import type { Fields, SettingsFormat } from '../settings/format.ts';

/** `workspace` is the client's most private setting for one folder, and `shared` is one that may be committed. */
export const SCOPES = ['workspace', 'shared', 'user'] as const;
export type Scope = (typeof SCOPES)[number];

/** Where a client keeps the servers of one scope. */
export interface ServerList {
  scope: Scope;
  file: string;
  format: SettingsFormat;
  /** The keys that lead to the table of servers by name. */
  keys: string[];
  /** The file is the client's private state, which only its own program may change. */
  isPrivate?: boolean;
  /** Arguments for the client's program. Without these, or if it gives none, the file is edited. */
  adding?(name: string, launch: Invocation, present: Record<string, unknown> | undefined): string[][] | undefined;
  removing?(name: string): string[];
}

export interface Registration {
  machine: Machine;
  /** The client's program, if it is on the PATH. */
  program: string | undefined;
  workspace: string;
  scope: Scope;
  name: string;
}

/** What the client itself says. `configured` means that it could not be asked. */
export interface Verdict {
  state: 'connected' | 'pending' | 'configured' | 'failed';
  detail?: string;
  /** The one thing left for the person to do. */
  nextStep?: string;
}

/** All that differs between clients. */
export interface Client {
  id: string;
  title: string;
  /** Its program's name. */
  program: string;
  /** Folders that show it to be installed when its program is not on the PATH. */
  traces(machine: Machine): string[];
  /** The first version that reads the settings as they are written here. */
  minimumVersion: string;
  /** Whether it reads `${…}` in an entry as a variable. */
  expandsVariables: boolean;
  /** How an entry names the workspace without naming the machine. */
  workspaceFolder: string;
  /** The first is the workspace's. A client without a `shared` list shares that one. */
  lists(machine: Machine, workspace: string): [ServerList, ...ServerList[]];
  newEntry(launch: Invocation): Fields;
  ask(registration: Registration): Promise<Verdict>;
}

export const stdioEntry = ({ command, args }: Invocation): Fields => ({ type: 'stdio', command, args });
