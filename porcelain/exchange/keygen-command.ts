import { relative, resolve } from 'node:path';
import { defineCommand } from '../../plumbing/command/command.ts';
import { writeKeyPair } from '../../plumbing/exchange/keys.ts';

export default defineCommand({
  description: 'Ed25519 keys from OpenSSL or ssh-keygen work too, if they have no passphrase.',
  arguments: [{ name: 'name', help: 'Writes <name>.key and <name>.pub.pem' }],
  examples: ['lore keygen release'],
  async run(input, { cwd }) {
    const pair = writeKeyPair(resolve(cwd, input.argument(0)));
    return {
      json: pair,
      human: [
        `Keep ${relative(cwd, pair.privateKeyFile)} secret, and out of version control. It is for --sign.`,
        `Hand out ${relative(cwd, pair.publicKeyFile)} for --trust, or the same key in hex:`,
        pair.publicKey,
      ],
    };
  },
});
