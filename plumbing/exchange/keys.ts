import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import fs from 'node:fs';
import { resolve } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { publicKeyOf } from './signing.ts';
import { readSmallText } from './small-file.ts';

const MAX_KEY_FILE_BYTES = 64 * 1024;
const KEY_BYTES = 32;
const RAW_PUBLIC_KEY = /^[0-9a-f]{64}$/i;
const SSH_PUBLIC_KEY = /^ssh-ed25519 ([\w+/=]+)/;
const SSH_PRIVATE_KEY = /^-----BEGIN OPENSSH PRIVATE KEY-----([\w+/=\s]+)-----END/;

const unusableKey = (path: string, cause: string): LoreError =>
  new LoreError(
    'LORE_E_INVALID_ARGUMENT',
    `The key ${path} ${cause}.`,
    'Give an Ed25519 key in PEM or OpenSSH form, without a passphrase. `lore keygen` makes a pair.',
  );

function ed25519(path: string, half: 'private' | 'public', parse: () => KeyObject): KeyObject {
  let key: KeyObject;
  try {
    key = parse();
  } catch {
    throw unusableKey(path, `cannot be read as a ${half} key`);
  }
  if (key.asymmetricKeyType !== 'ed25519') throw unusableKey(path, `is of type ${key.asymmetricKeyType}`);
  return key;
}

/** OpenSSH writes the public key, then the seed and the public key again, each after its length (PROTOCOL.key). */
function fromOpenSsh(blob: Buffer): KeyObject {
  const marker = Buffer.from('ssh-ed25519\0\0\0\x20');
  const [first, last] = [blob.indexOf(marker), blob.lastIndexOf(marker)];
  if (first === last) throw new TypeError('the key is encrypted, or of another type');
  const field = (start: number) => blob.toString('base64url', start, start + KEY_BYTES);
  const start = last + marker.length;
  const key = { kty: 'OKP', crv: 'Ed25519', x: field(start), d: field(start + KEY_BYTES + 4) };
  return createPrivateKey({ format: 'jwk', key });
}

export function readPrivateKey(path: string): KeyObject {
  const text = readSmallText(path, MAX_KEY_FILE_BYTES).trim();
  const openSsh = SSH_PRIVATE_KEY.exec(text)?.[1];
  return ed25519(path, 'private', () =>
    openSsh ? fromOpenSsh(Buffer.from(openSsh, 'base64')) : createPrivateKey(text),
  );
}

/** Takes a file, or the key itself in hex or as OpenSSH writes it. Gives the key in hex. */
export function readPublicKey(keyOrPath: string, cwd: string): string {
  const isLiteral = RAW_PUBLIC_KEY.test(keyOrPath) || SSH_PUBLIC_KEY.test(keyOrPath);
  const text = isLiteral ? keyOrPath : readSmallText(resolve(cwd, keyOrPath), MAX_KEY_FILE_BYTES).trim();
  if (RAW_PUBLIC_KEY.test(text)) return text.toLowerCase();
  const openSsh = SSH_PUBLIC_KEY.exec(text)?.[1];
  if (openSsh) return Buffer.from(openSsh, 'base64').subarray(-KEY_BYTES).toString('hex');
  return publicKeyOf(ed25519(keyOrPath, 'public', () => createPublicKey(text)));
}

/** Writes `<stem>.key`, which only its owner can read, and `<stem>.pub.pem`. No build takes in files so named. */
export function writeKeyPair(stem: string) {
  const [privateKeyFile, publicKeyFile] = [`${stem}.key`, `${stem}.pub.pem`];
  const taken = [privateKeyFile, publicKeyFile].find((path) => fs.existsSync(path));
  if (taken) throw new LoreError('LORE_E_INVALID_ARGUMENT', `${taken} exists already.`, 'Choose another name.');
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  fs.writeFileSync(privateKeyFile, privateKey.export({ type: 'pkcs8', format: 'pem' }), { flag: 'wx', mode: 0o600 });
  fs.writeFileSync(publicKeyFile, publicKey.export({ type: 'spki', format: 'pem' }), { flag: 'wx' });
  return { privateKeyFile, publicKeyFile, publicKey: publicKeyOf(publicKey) };
}
