import { LoreError } from '../../objects/errors.ts';

/** Gives a `LoreError` as a value, so that one client's fault does not stop the others. */
export async function orFault<T>(work: () => T | Promise<T>): Promise<T | LoreError> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof LoreError && error.code !== 'LORE_E_INTERRUPTED') return error;
    throw error;
  }
}
