import { expect, test } from 'vitest';
import { maskSecrets } from '../../../../plumbing/compiler/transcripts/secrets.ts';

// Put together here, so that no scanner takes this file for a leak.
const noise = (length) => 'aB3dE5fG7h'.repeat(10).slice(0, length);
const armour = (edge) => `-----${edge} RSA ${'PRIVATE'} KEY-----`;

test.each([
  ['use % now', `AKIA${noise(16).toUpperCase()}`],
  ['(%)', `ghp_${noise(36)}`],
  ['%', `github_pat_${noise(60)}`],
  ['key %.', `sk-ant-api03-${noise(80)}`],
  ['"a\\n%"', `sk-${noise(48)}`],
  ['%', `sk_live_${noise(24)}`],
  ['%', `xoxb-12345-${noise(24)}`],
  ['?key=%&q=1', `AIza${noise(35)}`],
  ['%', `eyJ${noise(20)}.eyJ${noise(30)}.${noise(40)}`],
  ['a\n%\nb', `${armour('BEGIN')}\n${noise(64)}\nab==\n${armour('END')}`],
  ['a\n%\nand so on', `${armour('BEGIN')}\n${noise(64)}\n${noise(64)}`],
  ['redis://:%@cache:6379/0', 'p@ss'],
  ['-H "Authorization: Basic %"', 'YWRhOmFkYQ=='],
  ['Bearer %', noise(30)],
  ['the secret DB_PASSWORD=% is set', 'swordfish'],
  ['aws_secret_access_key = %', `${noise(20)}/${noise(19)}`],
  ['export SECRET_KEY=%', 'lowercaseonly'],
  ['{"apiKey": %}', '"abcdefghij"'],
  ['password: %', "'correct horse battery'"],
  ['**Password:** %', 'hunter22'],
  ['My password is %', 'hunter22'],
  ['login --token %', noise(24)],
])('masks %j', (frame, secret) => {
  expect(maskSecrets(frame.replace('%', secret))).toEqual({ text: frame.replace('%', '[masked]'), masked: 1 });
});

test.each([
  'The password is stored as a hash, and the token expires.',
  'password: string; max_tokens: 4096; const token = await read();',
  'apiKey: process.env.API_KEY, secret = readSecret2(), TOKEN=$TOKEN, password=<yours>',
  'if (token === other1) return',
  'risk-assessment-of-the-2026-release, sk-learn-is-a-python-library, https://a.example:8080/a@b',
  `commit ${'0123456789abcdef'.repeat(2)}01234567 and 5b1c7e02-0000-4000-8000-000000000001`,
  'Use a Bearer authentication-scheme-here',
])('leaves %j', (text) => expect(maskSecrets(text)).toEqual({ text, masked: 0 }));
