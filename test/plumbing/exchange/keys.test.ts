import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { Link } from '../../../objects/link.ts';
import { readPrivateKey, readPublicKey } from '../../../plumbing/exchange/keys.ts';
import { checkSignatures, publicKeyOf, signBuild } from '../../../plumbing/exchange/signing.ts';
import { saved } from '../../support/exchange.ts';

const { privateKey } = generateKeyPairSync('ed25519');
const [build, other] = ['a', 'b'].map((digit) => new Link('build', digit.repeat(64)));
const pem = (key, options) => key.export({ type: 'pkcs8', format: 'pem', ...options });

const field = (content) => Buffer.concat([Buffer.from([0, 0, 0, content.length]), Buffer.from(content)]);

function openSshPair() {
  const { d, x } = privateKey.export({ format: 'jwk' });
  const [seed, point] = [d, x].map((half) => Buffer.from(half, 'base64url'));
  const open = Buffer.concat([field('ssh-ed25519'), field(point)]);
  const secret = Buffer.concat([Buffer.alloc(8), open, field(Buffer.concat([seed, point])), field('me')]);
  const header = [Buffer.from('openssh-key-v1\0'), ...['none', 'none', ''].map(field), Buffer.from([0, 0, 0, 1])];
  const body = Buffer.concat([...header, field(open), field(secret)]).toString('base64');
  const armour = (edge) => `-----${edge} OPENSSH PRIVATE KEY-----`;
  return [[armour('BEGIN'), body, armour('END')].join('\n'), `ssh-ed25519 ${open.toString('base64')} me\n`];
}

test('a key is read from PEM as Windows saves it, and from OpenSSH files', () => {
  const [secret, open] = openSshPair();
  for (const text of [`\ufeff${pem(privateKey).replaceAll('\n', '\r\n')}`, secret]) {
    expect(signBuild(build, readPrivateKey(saved(text)))).toEqual(signBuild(build, privateKey));
  }
  expect(readPublicKey(saved(open), '.')).toBe(publicKeyOf(privateKey));
});

test('a key of another type, or with a passphrase, is refused', () => {
  const curve = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey;
  expect(() => readPrivateKey(saved(pem(curve)))).toThrow('of type ec');
  const locked = pem(privateKey, { cipher: 'aes-256-cbc', passphrase: 'x' });
  expect(() => readPrivateKey(saved(locked))).toThrow('cannot be read');
});

test('a signature does not carry over to another build', () => {
  const signatures = [signBuild(build, privateKey)];
  expect(checkSignatures(build, signatures, [publicKeyOf(privateKey)])).toHaveLength(1);
  expect(() => checkSignatures(other, signatures)).toThrow('false signature');
});
