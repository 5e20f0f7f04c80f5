import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { localRuntime } from '../../targets/local/runtime.ts';
import { Slots } from '../../targets/local/slots.ts';
import { memoryStore } from './memory-build.ts';

/** Slots in a folder of their own, which goes when the test ends. */
export function scratchSlots(objects) {
  const parent = mkdtempSync(join(tmpdir(), 'lore-slots-'));
  const folder = join(parent, 'slots');
  const slots = new Slots({ folder, objects });
  onTestFinished(() => {
    slots.close();
    rmSync(parent, { recursive: true, force: true });
  });
  const runtime = (build, keep = []) => localRuntime({ build, objects, slots, keep, sourceState: 'clean' });
  return { folder, slots, runtime };
}

/** The runtime of a build of `files`, with status, authority and supersedes by path. */
export async function runtimeOf(files, standings = {}) {
  const store = memoryStore();
  return scratchSlots(store.objects).runtime(await store.build(files, standings));
}
