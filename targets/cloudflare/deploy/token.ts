import { randomBytes } from 'node:crypto';
import { sha256 } from '../../../objects/store/hash.ts';
import type { RemoteDatabase } from '../api/database.ts';

/** With 256 random bits, a plain hash is enough: there is nothing to guess. */
export function newToken(): { token: string; hash: string } {
  const token = `lore_token_${randomBytes(32).toString('base64url')}`;
  return { token, hash: sha256(Buffer.from(token)) };
}

/** Gives a new bearer token. The one before it stops working at the next request. */
export async function issueToken(database: RemoteDatabase): Promise<string> {
  const { token, hash } = newToken();
  await database.run([{ sql: 'UPDATE lore_target SET token_hash = ?', params: [hash] }]);
  return token;
}
