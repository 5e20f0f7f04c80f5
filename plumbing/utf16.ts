/** The byte order of text that opens with the mark of UTF-16, which is what `>` writes in Windows PowerShell. */
export function utf16OrderOf(bytes: Buffer): 'little' | 'big' | undefined {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  return mark === 'fffe' ? 'little' : mark === 'feff' ? 'big' : undefined;
}

/** The text of marked UTF-16, with its mark. Nothing for any other bytes. */
export function decodeUtf16(bytes: Buffer): string | undefined {
  const order = utf16OrderOf(bytes);
  return order && (order === 'big' ? Buffer.from(bytes).swap16() : bytes).toString('utf16le');
}
