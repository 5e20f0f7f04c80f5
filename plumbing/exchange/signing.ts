import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import { buildIdOf, type Link, shortBuildId } from '../../objects/link.ts';

const hex = (bytes: number) => z.string().check(z.regex(new RegExp(`^[0-9a-f]{${2 * bytes}}$`)));

/** Ed25519 over the ASCII bytes of the full build ID, whose prefix keeps the signature from meaning anything else. */
export const signatureSchema = z.object({ algorithm: z.literal('ed25519'), publicKey: hex(32), signature: hex(64) });

export type Signature = z.infer<typeof signatureSchema>;

/** The 32 bytes of the public key in hex, from either half of a pair. */
export const publicKeyOf = (key: KeyObject): string =>
  Buffer.from(key.export({ format: 'jwk' }).x ?? '', 'base64url').toString('hex');

export const signBuild = (build: Link<'build'>, privateKey: KeyObject): Signature => ({
  algorithm: 'ed25519',
  publicKey: publicKeyOf(privateKey),
  signature: sign(null, Buffer.from(buildIdOf(build)), privateKey).toString('hex'),
});

function holds({ publicKey, signature }: Signature, build: Link<'build'>): boolean {
  const x = Buffer.from(publicKey, 'hex').toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  return verify(null, Buffer.from(buildIdOf(build)), key, Buffer.from(signature, 'hex'));
}

/**
 * Gives the public keys that signed `build`. Throws if a signature is false,
 * or if there are `trusted` keys and none of them signed.
 */
export function checkSignatures(build: Link<'build'>, signatures: Signature[], trusted: string[] = []): string[] {
  const refusal = (cause: string) =>
    new LoreError(
      'LORE_E_UNTRUSTED',
      `Build ${shortBuildId(build)} ${cause}.`,
      'Ask its sender for a copy signed with a key that you trust. Nothing was changed.',
    );
  if (!signatures.every((signature) => holds(signature, build))) throw refusal('has a false signature');
  const signers = [...new Set(signatures.map(({ publicKey }) => publicKey))];
  if (trusted.length === 0 || signers.some((signer) => trusted.includes(signer))) return signers;
  throw refusal(signers.length === 0 ? 'is not signed' : `is signed by ${signers.join(', ')}, not by a trusted key`);
}
