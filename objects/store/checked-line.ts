import { crc32 } from 'node:zlib';

const checksumOf = (json: string): string => crc32(json).toString(16).padStart(8, '0');

/** One line: the CRC-32 of the JSON in hex, a space, and the JSON. */
export function toCheckedLine(value: unknown): string {
  const json = JSON.stringify(value);
  return `${checksumOf(json)} ${json}\n`;
}

/** Gives `undefined` for a damaged line. */
export function fromCheckedLine(line: string): unknown {
  const json = line.slice(9, line.endsWith('\n') ? -1 : undefined);
  return json !== '' && line.startsWith(`${checksumOf(json)} `) ? JSON.parse(json) : undefined;
}
