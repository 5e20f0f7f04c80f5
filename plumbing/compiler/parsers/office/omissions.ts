import type { ParseWarning } from '../../../../objects/kinds/artifact.ts';

const MESSAGES = {
  'object-not-read': 'Embedded files or objects were not read. Add them to the project as files of their own.',
  'hidden-text': 'Text that is formatted as hidden was left out.',
  'tracked-changes': 'Tracked changes were read as accepted, so text marked as deleted was left out.',
  'numbering-approximated': 'Some automatic numbers use a numeral system that is shown here as 1, 2, 3.',
  'note-missing': 'A footnote or endnote that the text refers to is missing from the file.',
};

/** Whatever a document holds that its text does not show. */
export type Omission = keyof typeof MESSAGES;

export const warningsOf = (omissions: Set<Omission>): ParseWarning[] =>
  [...omissions].sort().map((code) => ({ code, message: MESSAGES[code] }));
