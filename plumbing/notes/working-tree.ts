import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Settings } from '../../objects/kinds/build.ts';
import { NoteSchema } from '../../runtime/notes/schema.ts';
import { CONFIG_FILE, type NotesConfig } from '../compiler/config.ts';
import { loadProject } from '../compiler/project.ts';
import { Rules } from '../compiler/rules.ts';
import type { Task } from '../task.ts';
import { decodeDocument, type NoteDocument } from './document.ts';
import { WorkingCode } from './working-code.ts';
import { Workspace } from './workspace.ts';

function nearestWith(name: string, folder: string): string | undefined {
  if (fs.existsSync(join(folder, name))) return folder;
  return dirname(folder) === folder ? undefined : nearestWith(name, dirname(folder));
}

/** Notes need no `lore.yaml`: without one, the Git repository is the project, or else the folder itself. */
export const findNotesRoot = (cwd: string): string => nearestWith(CONFIG_FILE, cwd) ?? nearestWith('.git', cwd) ?? cwd;

/** Reads notes from the files as they are now. It keeps nothing between commands. See lore:decision/0008. */
export class WorkingTree {
  readonly root: string;
  readonly config: NotesConfig;
  readonly schema: NoteSchema;
  readonly code: WorkingCode;
  readonly #settings: Settings;

  private constructor(root: string, settings: Settings, config: NotesConfig, task: Task) {
    this.root = root;
    this.config = config;
    this.schema = new NoteSchema(settings.notes);
    this.code = new WorkingCode(root, this.schema, task);
    this.#settings = settings;
  }

  static async open(root: string, task: Task = {}): Promise<WorkingTree> {
    const project = fs.existsSync(join(root, CONFIG_FILE)) ? await loadProject(root) : undefined;
    return new WorkingTree(root, project?.settings ?? { sources: [''] }, project?.config.notes ?? {}, task);
  }

  /** With `contextPaths`, only these `CONTEXT.md` files join the notes folder, and the tree is not walked. */
  async workspace(contextPaths?: string[]): Promise<Workspace> {
    const paths = contextPaths
      ? [...(await this.code.pathsUnder(this.schema.folder)), ...contextPaths]
      : await this.code.paths();
    const rules = new Rules(this.#settings);
    const documents: NoteDocument[] = [];
    for (const path of new Set(paths.filter((each) => this.schema.isNote(each)))) {
      const bytes = this.code.bytesOf(path);
      if (bytes) documents.push(await decodeDocument(path, bytes, rules.readOptions(path).encoding?.toString()));
    }
    return new Workspace(this.#settings, documents, this.code);
  }
}
