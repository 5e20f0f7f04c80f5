/** The one form in which text enters a build: line feeds only, well-formed, in NFC. */
export const normaliseText = (text: string): string => {
  const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  // Latin-1 is in NFC as it stands.
  return /[\u0100-\uffff]/.test(lines) ? lines.toWellFormed().normalize('NFC') : lines;
};
