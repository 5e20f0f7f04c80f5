// Runs the model for a `ModelProcess`, and ends with it.
import { messageOf } from '../../../objects/errors.ts';
import { type Embed, loadModel } from './model.ts';
import type { Job, Reply } from './model-process.ts';

let loading: Promise<Embed> | undefined;
const reply = (message: Reply) => process.send?.(message, () => {});

process.on('message', async ({ setup, lead, text }: Job) => {
  try {
    loading ??= loadModel(setup);
    reply({ vectors: await (await loading)(lead, text) });
  } catch (error) {
    reply({ failure: messageOf(error) });
  }
});
// Ctrl-C reaches the whole group, and the parent wants the passage in hand before it stops.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
