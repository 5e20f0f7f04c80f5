/** The one form in which text enters a build: line feeds only, well-formed, in NFC. */
export const normaliseText = (text: string): string =>
  (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text).toWellFormed().normalize('NFC');
