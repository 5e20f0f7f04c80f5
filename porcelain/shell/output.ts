import fs from 'node:fs';
import { hasCode, messageOf } from '../../objects/errors.ts';
import { describeFailure } from './failure.ts';

/** Standard output or error. Node's stream for it is slow to set up, so a file or a pipe is written directly. */
export class Output {
  readonly #fd: 1 | 2;
  readonly #onError: (error: unknown) => void;
  #stream: NodeJS.WriteStream | undefined;

  constructor(fd: 1 | 2, onError: (error: unknown) => void) {
    this.#fd = fd;
    this.#onError = onError;
    if (process.platform === 'win32' || fs.fstatSync(fd).isCharacterDevice()) this.useStream();
  }

  get isTTY(): boolean {
    return this.#stream?.isTTY ?? false;
  }

  /** From now on, writes go through Node's stream, in order with those of any library. */
  useStream(): NodeJS.WriteStream {
    this.#stream ??= (this.#fd === 1 ? process.stdout : process.stderr).on('error', this.#onError);
    return this.#stream;
  }

  write(output: string | Uint8Array): void {
    let rest = typeof output === 'string' ? Buffer.from(output) : output;
    try {
      while (!this.#stream && rest.length > 0) rest = rest.subarray(fs.writeSync(this.#fd, rest));
    } catch (error) {
      if (hasCode(error, 'EAGAIN')) this.useStream();
      else this.#onError(error);
    }
    this.#stream?.write(rest);
  }

  /** A stream may take writes asynchronously, so exiting at once would cut them short. A closed pipe ends the wait. */
  async drained(): Promise<void> {
    if (this.#stream) await new Promise((resolve) => this.#stream?.write('', resolve));
  }
}

export const stderr = new Output(2, () => {});

export const stdout = new Output(1, (error) => {
  if (hasCode(error, 'EPIPE', 'ECONNRESET', 'EOF')) process.exit(process.exitCode ?? 0);
  stderr.write(`The output could not be written: ${messageOf(error)}\n`);
  process.exit(describeFailure(error).exitCode);
});
