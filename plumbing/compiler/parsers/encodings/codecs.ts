import iconv from 'iconv-lite';

export const ISO_2022_JP = 'iso-2022-jp';
export const REPLACEMENT = '\ufffd';

/** As in browsers, these labels stand for the larger encoding that files so labelled are really in. */
const SUPERSETS: [label: RegExp, encoding: string][] = [
  [/^(?:iso[-_]?8859-?1|latin-?1|(?:us-)?ascii|ansi)$/, 'windows-1252'],
  [/^(?:iso[-_]?8859-?9|latin-?5)$/, 'windows-1254'],
  [/^iso[-_]?8859-?8-i$/, 'windows-1255'],
  [/^(?:gb[-_]?2312|x-gbk)$/, 'gb18030'],
  [/^utf[-_]?8(?:-sig|-bom)?$/, 'utf-8'],
  [/^(?:x-)?mac-?roman$/, 'macintosh'],
];

/** The name under which `decode` knows a label, if it does. */
export function encodingNamed(label: string): string | undefined {
  const lower = label.trim().toLowerCase();
  const name = SUPERSETS.find(([pattern]) => pattern.test(lower))?.[1] ?? lower;
  if (/^(?:hex|base64|utf-?7.*)$/.test(name)) return undefined;
  return name === ISO_2022_JP || iconv.encodingExists(name) ? name : undefined;
}

/** ISO-2022-JP is EUC-JP with escapes in place of high bits. */
function toEucJp(bytes: Buffer): Buffer {
  const raised = (run: string) => run.replace(/[!-~]/g, (byte) => String.fromCharCode(byte.charCodeAt(0) + 0x80));
  const [opening = '', ...runs] = bytes.toString('latin1').split('\x1b');
  const converted = runs.map((run) => {
    if (/^\$[@B]/.test(run)) return raised(run.slice(2));
    if (run.startsWith('(I')) return raised(run.slice(2)).replace(/[\xa1-\xdf]/g, '\x8e$&');
    return /^\([BJ]/.test(run) ? run.slice(2) : `\x1b${run}`;
  });
  return Buffer.from(opening + converted.join(''), 'latin1');
}

/** Uses bundled tables, since those of `TextDecoder` vary with Node's build. A bad byte becomes `REPLACEMENT`. */
export const decode = (bytes: Buffer, encoding: string): string =>
  encoding === ISO_2022_JP ? iconv.decode(toEucJp(bytes), 'euc-jp') : iconv.decode(bytes, encoding);
