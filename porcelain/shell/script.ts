import { EXIT, hasCode, LoreError } from '../../objects/errors.ts';
import { describeFailure } from './failure.ts';
import { runShell } from './shell.ts';

const GONE_READER = ['EPIPE', 'ECONNRESET', 'EOF'];

/** A pipe takes writes asynchronously, so exiting at once would cut the output short. A closed pipe ends the wait. */
const drained = (stream: NodeJS.WriteStream) => new Promise((resolve) => stream.write('', resolve));

/** The first signal asks the command to stop at its next checkpoint. The second no longer asks. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  const interrupt = () => {
    if (controller.signal.aborted) process.exit(EXIT.interrupted);
    controller.abort(new LoreError('LORE_E_INTERRUPTED', 'Interrupted.', 'Run the command again to finish.'));
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller.signal;
}

/** Runs the command line of this process, and ends the process. */
async function main(): Promise<void> {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    if (hasCode(error, ...GONE_READER)) process.exit(process.exitCode ?? 0);
    process.stderr.write(`The output could not be written: ${error.message}\n`);
    process.exit(describeFailure(error).exitCode);
  });
  process.exitCode = await runShell(process.argv.slice(2), abortOnSignals());
  await Promise.all([drained(process.stdout), drained(process.stderr)]);
  process.exit();
}

void main();
