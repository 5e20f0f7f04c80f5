// A reader of archives written from spec/archive.md alone. It imports nothing but Node's own modules.
import assert from 'node:assert/strict';
import { createPublicKey, hash, verify } from 'node:crypto';
import { crc32, inflateRawSync } from 'node:zlib';

export function unzip(zip) {
  const members = new Map();
  const end = zip.lastIndexOf('PK\x05\x06', undefined, 'latin1');
  let at = zip.readUInt32LE(end + 16);
  for (let left = zip.readUInt16LE(end + 10); left > 0; left--) {
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
    const header = zip.readUInt32LE(at + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const content = inflateRawSync(zip.subarray(start, start + zip.readUInt32LE(at + 20)));
    assert.equal(crc32(content), zip.readUInt32LE(at + 16));
    members.set(zip.toString('utf8', at + 46, at + 46 + nameLength), content);
    at += 46 + nameLength + extraLength + commentLength;
  }
  return members;
}

/** DAG-CBOR. A link becomes `{ '/': id }`, and its ID joins `links`. */
function decode(bytes, links) {
  let at = 0;
  function take(length) {
    at += length;
    return bytes.subarray(at - length, at);
  }
  function item() {
    const [head] = take(1);
    const [major, info] = [head >> 5, head & 31];
    if (major === 7) return info === 27 ? take(8).readDoubleBE() : [false, true, null][info - 20];
    const number = info < 24 ? info : Number.parseInt(take(2 ** (info - 24)).toString('hex'), 16);
    if (major < 2) return major === 0 ? number : -1 - number;
    if (major < 4) return major === 2 ? take(number) : take(number).toString();
    if (major === 4) return Array.from({ length: number }, item);
    if (major === 5) return Object.fromEntries(Array.from({ length: number }, () => [item(), item()]));
    assert.equal(number, 42);
    links.push(item().toString('hex', 5));
    return { '/': links.at(-1) };
  }
  const value = item();
  assert.equal(at, bytes.length);
  return value;
}

/** Throws unless a full archive is sound. Gives its build ID, who signed it, and the text of each file. */
export function readArchive(zip) {
  const members = unzip(zip);
  const listed = [...members].filter(([name]) => name !== 'checksums.sha256');
  const checksums = listed.map(([name, content]) => `${hash('sha256', content)}  ${name}\n`);
  assert.equal(members.get('checksums.sha256').toString(), checksums.join(''));
  const { format, version, buildId, counts } = JSON.parse(members.get('manifest.json'));
  assert.deepEqual([format, version], ['lorepack-archive', 1]);

  const objects = new Map();
  const links = [buildId.slice('lore_'.length)];
  for (const [, run] of listed.filter(([name]) => name.startsWith('objects/'))) {
    for (let at = 0; at < run.length; at += 4 + run.readUInt32BE(at)) {
      const bytes = run.subarray(at + 4, at + 4 + run.readUInt32BE(at));
      objects.set(hash('sha256', bytes), decode(bytes, links));
    }
  }
  assert.deepEqual(new Set(links), new Set(objects.keys()));
  const build = objects.get(links[0]);
  assert.deepEqual(build.counts, counts);

  const signers = JSON.parse(members.get('signatures.json') ?? '[]').map(({ publicKey, signature }) => {
    const x = Buffer.from(publicKey, 'hex').toString('base64url');
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    assert.ok(verify(null, Buffer.from(buildId), key, Buffer.from(signature, 'hex')));
    return publicKey;
  });

  const follow = (link) => objects.get(link['/']);
  const textOf = ({ text, parts }) => text ?? parts.map((part) => textOf(follow(part.chunk ?? part.node))).join('');
  const filesOf = ({ shards = [], entries = [] }, folder) => [
    ...shards.flatMap(({ tree }) => filesOf(follow(tree), folder)),
    ...entries.flatMap(({ name, tree, artifact }) => {
      if (tree) return filesOf(follow(tree), `${folder}${name}/`);
      return artifact ? [[folder + name, textOf(follow(follow(artifact).root))]] : [];
    }),
  ];
  return { buildId, signers, files: Object.fromEntries(filesOf(follow(build.tree), '')) };
}
