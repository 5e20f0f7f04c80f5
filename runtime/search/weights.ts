/** Every number that shapes a ranking. One setting serves all collections and languages. */
export const WEIGHTS = {
  /** BM25's k1 and b. */
  saturation: 1.2,
  lengthNormalisation: 0.75,
  /** What an instance counts for, against one in the text. For the title and the path, a whole number. */
  heading: 1,
  title: 2,
  path: 1,
  /** The whole document's score, as added to its best passage and to the others. */
  documentForBest: 1,
  documentForOthers: 0.7,
  pair: 0.3,
  /** How many words further apart than in the query a pair may stand. */
  pairSlack: 0,
  phrase: 0.5,
  /** Shared among the parts of an identifier. */
  identifierParts: 1,
  hanCharacter: 1,
  mostRepeats: 3,
  draft: 0.7,
  archived: 0.5,
  superseded: 0.4,
  modelWritten: 0.7,
  /** Authority 0 and 100 take this much from a score and add this much to it. */
  authority: 0.5,
};
