import { checkProof } from '../../objects/proof.ts';
import type { Locator } from '../contracts/common.ts';
import { linesCovered, locatorOf } from './locator.ts';

export interface ProvenCitation {
  buildId: string;
  /** The chunk's ID. */
  id: string;
  text: string;
  locator: Locator;
}

/** `checkProof`, with the place given as every other result gives it. */
export async function verifyProof(proof: unknown): Promise<ProvenCitation> {
  const { buildId, chunk, text, path, headingPath, place, line, verbatim } = await checkProof(proof);
  const lines = verbatim ? linesCovered(line, text) : undefined;
  return { buildId, id: chunk, text, locator: locatorOf(path, { headingPath, place, lines }) };
}
