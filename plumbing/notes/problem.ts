export type ProblemCode =
  | 'unreadable-note'
  | 'unknown-type'
  | 'missing-field'
  | 'invalid-field'
  | 'duplicate-name'
  | 'broken-link'
  | 'ambiguous-link'
  | 'supersession-cycle'
  | 'missing-successor'
  | 'dead-anchor'
  | 'broken-citation'
  | 'ambiguous-citation'
  | 'superseded-citation'
  | 'spec-changed';

export interface Problem {
  path: string;
  line: number;
  code: ProblemCode;
  message: string;
  fix: string;
}
