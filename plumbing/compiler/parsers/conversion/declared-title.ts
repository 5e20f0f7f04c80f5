import { normaliseText } from '../normalise-text.ts';
import { oneLine } from './markdown-syntax.ts';

const PLACEHOLDER =
  /^(?:untitled(?: document| presentation)?[ -]?\d*|\(?(?:anonymous|unspecified)\)?|title|document ?\d*|word document|slide ?\d+|(?:pr[eéä]sentation (?:de )?)?powerpoint(?:[ -]pr[eéä]sentation)?|microsoft \w+ - .*|.*\.(?:docx?|pptx?|xlsx?|pdf|dvi|indd|qx[dp]|tex|odt|rtf))$/i;
const MAX_CHARACTERS = 500;

/** A title from a file's properties, unless it is one that the program which saved the file made up. */
export function declaredTitle(text: string | undefined): string | undefined {
  const title = normaliseText(oneLine(text ?? '')).trim();
  return title === '' || title.length > MAX_CHARACTERS || PLACEHOLDER.test(title) ? undefined : title;
}
