import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Settings } from '../../objects/kinds/build.ts';
import { symbolOf } from '../../runtime/notes/anchors.ts';
import { CITATION_MARK } from '../../runtime/notes/citations.ts';
import { textsOf } from '../../runtime/notes/note.ts';
import { NoteSchema } from '../../runtime/notes/schema.ts';
import { CONFIG_FILE, type NotesConfig } from '../compiler/config.ts';
import { loadProject } from '../compiler/project.ts';
import { Rules } from '../compiler/rules.ts';
import type { Environment } from '../environment.ts';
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
  readonly #task: Task;
  readonly #documents = new Map<string, NoteDocument>();

  private constructor(root: string, settings: Settings, config: NotesConfig, task: Task) {
    this.root = root;
    this.config = config;
    this.schema = new NoteSchema(settings.notes);
    this.code = new WorkingCode(root, this.schema, task);
    this.#settings = settings;
    this.#task = task;
  }

  static async open(root: string, task: Task = {}): Promise<WorkingTree> {
    const project = fs.existsSync(join(root, CONFIG_FILE)) ? await loadProject(root) : undefined;
    return new WorkingTree(root, project?.settings ?? { sources: [''] }, project?.config.notes ?? {}, task);
  }

  /** With `contextPaths`, only these `CONTEXT.md` files join the notes folder, and the tree is not walked. */
  async workspace(contextPaths?: string[]): Promise<Workspace> {
    const paths = contextPaths ? [...(await this.#notesFolder()), ...contextPaths] : await this.code.paths();
    return new Workspace(this.#settings, await this.#read(paths), this.code);
  }

  /** For a command that will search the code: ripgrep, if it is there, does most of that while the tree is walked. */
  async searchableWorkspace(env: Environment): Promise<Workspace> {
    const { clearWithRipgrep } = await import('./ripgrep.ts');
    const symbols = (await this.#read(await this.#notesFolder()))
      .flatMap(({ fields }) => textsOf(fields?.anchors))
      .flatMap((anchor) => symbolOf(anchor) || []);
    this.code.clearance = clearWithRipgrep(this.root, [CITATION_MARK, ...new Set(symbols)], env, this.#task.signal);
    return this.workspace();
  }

  #notesFolder(): Promise<string[]> {
    return this.code.pathsUnder(this.schema.folder);
  }

  async #read(paths: string[]): Promise<NoteDocument[]> {
    const rules = new Rules(this.#settings);
    const notes = [...new Set(paths.filter((path) => this.schema.isNote(path)))];
    for (const path of notes.filter((each) => !this.#documents.has(each))) {
      const [bytes, { encoding }] = [this.code.bytesOf(path), rules.readOptions(path)];
      if (bytes) this.#documents.set(path, await decodeDocument(path, bytes, encoding?.toString()));
    }
    return notes.flatMap((path) => this.#documents.get(path) ?? []);
  }
}
