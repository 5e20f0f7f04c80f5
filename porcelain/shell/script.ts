import { EXIT, LoreError } from '../../objects/errors.ts';
import { stderr, stdout } from './output.ts';
import { runShell } from './shell.ts';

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
  process.exitCode = await runShell(process.argv.slice(2), abortOnSignals());
  await Promise.all([stdout.drained(), stderr.drained()]);
  process.exit();
}

void main();
