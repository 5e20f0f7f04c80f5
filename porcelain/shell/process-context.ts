import fs from 'node:fs';
import { resolve } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import type { Context, Style } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { findProjectRoot, Repository } from '../../plumbing/repository.ts';
import { chosenProjectBelow, noProjectAt } from './nearby-projects.ts';
import { stderr, stdout } from './output.ts';
import { Progress } from './progress.ts';
import { safeFor, styleFor } from './terminal.ts';

/** The context of a command that runs as this process. */
export class ProcessContext implements Context {
  readonly cwd: string;
  readonly env = process.env;
  readonly json: boolean;
  readonly style: Style;
  readonly signal: AbortSignal;
  readonly #isVerbose: boolean;
  readonly #progress = new Progress(stderr);
  #root: string | undefined;
  #repository: Repository | undefined;

  constructor(input: Input, signal: AbortSignal) {
    this.cwd = resolve(input.text('cwd') ?? '.');
    if (!fs.statSync(this.cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw invalidArgument(`${this.cwd} is not a folder.`, 'Give --cwd the path of a project.');
    }
    this.json = input.has('json');
    this.style = styleFor(stdout, this.env, input.has('no-color') || this.json);
    this.signal = signal;
    this.#isVerbose = input.has('verbose');
  }

  readonly progress = (stage: string, done: number, total?: number): void => this.#progress.update(stage, done, total);

  readonly endProgress = (): void => this.#progress.end();

  readonly note = (message: string): void => {
    this.#progress.end();
    stderr.write(safeFor(stderr, `${message}\n`));
  };

  readonly detail = (message: string): void => {
    if (this.#isVerbose) this.note(message);
  };

  projectRoot(): string | undefined {
    this.#root ??= findProjectRoot(this.cwd) ?? this.#projectBelow();
    return this.#root;
  }

  #projectBelow(): string | undefined {
    const root = chosenProjectBelow(this.cwd);
    if (root !== undefined) this.note(`Using the project in ${root}.`);
    return root;
  }

  repository(): Repository {
    const root = this.projectRoot();
    if (root === undefined) throw noProjectAt(this.cwd);
    this.#repository ??= new Repository(root, this.env);
    return this.#repository;
  }

  async write(output: string | Uint8Array): Promise<void> {
    this.#progress.end();
    stdout.write(typeof output === 'string' ? safeFor(stdout, output) : output);
    await stdout.drained();
  }

  async confirm(question: string): Promise<void> {
    this.#progress.end();
    if (!process.stdin.isTTY || !stderr.isTTY) {
      const message = 'This needs your confirmation, and there is no terminal to ask at. Nothing was changed.';
      throw new LoreError('LORE_E_CONFIRMATION_NEEDED', message, 'Run it again with --yes.');
    }
    const { createInterface } = await import('node:readline/promises');
    const prompt = createInterface({ input: process.stdin, output: stderr.useStream(), terminal: false });
    const unanswered = new Promise<string>((end) => prompt.once('close', () => end('')));
    try {
      const asked = prompt.question(safeFor(stderr, `${question} [y/N] `), { signal: this.signal });
      if (/^y(es)?$/i.test((await Promise.race([asked, unanswered])).trim())) return;
    } finally {
      prompt.close();
    }
    throw new LoreError('LORE_E_CONFIRMATION_NEEDED', 'Declined. Nothing was changed.', 'Answer y to go ahead.');
  }

  close(): void {
    this.#progress.end();
    this.#repository?.close();
  }
}
