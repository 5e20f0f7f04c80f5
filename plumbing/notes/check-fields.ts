import { isJsonMap, type Json } from '../../objects/kinds/fields.ts';
import type { FieldRule } from '../../objects/kinds/note-settings.ts';
import { type Note, textOf, textsOf } from '../../runtime/notes/note.ts';
import { fold, isContextFile } from '../../runtime/notes/schema.ts';
import { lineOfField } from './document.ts';
import type { Problem } from './problem.ts';
import type { Workspace } from './workspace.ts';

/** Every note has these, whatever its type. */
const COMMON_FIELDS: Record<string, FieldRule> = {
  type: { kind: 'text' },
  status: { kind: 'text' },
  summary: { kind: 'text' },
  aliases: { kind: 'list' },
  anchors: { kind: 'list' },
  supersedes: { kind: 'links' },
};

const isText = (value: Json): boolean => typeof value === 'string' || typeof value === 'number';
const leavesOf = (value: Json): Json[] => (Array.isArray(value) ? value.flatMap(leavesOf) : [value]);

/** Org has no numbers or booleans, only their text. */
const KINDS: Record<NonNullable<FieldRule['kind']>, { wanted: string; fits(value: Json): boolean }> = {
  text: { wanted: 'text', fits: isText },
  number: { wanted: 'a number', fits: (value) => isText(value) && Number.isFinite(Number(value)) },
  boolean: { wanted: 'true or false', fits: (value) => [true, false, 'true', 'false'].some((one) => one === value) },
  date: { wanted: 'a date such as 2031-04-30', fits: isDate },
  list: { wanted: 'a list of text, such as [a, b]', fits: (value) => [value].flat().every(isText) },
  link: {
    wanted: 'one link, such as "[[spec/auth]]"',
    fits: (value) => isLinks(value) && leavesOf(value).length === 1,
  },
  links: { wanted: 'a list of links, such as ["[[spec/auth]]"]', fits: isLinks },
  map: { wanted: 'a map of names to values', fits: (value) => [value].flat().every(isJsonMap) },
};

function isLinks(value: Json): boolean {
  return leavesOf(value).every(isText);
}

function isDate(value: Json): boolean {
  const day = typeof value === 'string' ? /^[<[]?(\d{4}-\d\d-\d\d)(?!\d)/.exec(value)?.[1] : undefined;
  return day !== undefined && new Date(day).toJSON()?.startsWith(day) === true;
}

const isEmpty = (value: Json): boolean =>
  value === null || value === '' || (Array.isArray(value) && value.length === 0);

/** How a note's fields depart from its type. Fields that the type does not name are free. */
export function* fieldProblems(workspace: Workspace, note: Note): Generator<Problem> {
  const { notebook } = workspace;
  const document = workspace.documentOf(note);
  const at = (field: string, value?: string) => ({ path: note.path, line: lineOfField(document, field, value) });
  if (document.fault) {
    yield { path: note.path, line: 1, code: 'unreadable-note', ...document.fault };
    return;
  }

  const declared = textOf(note.fields.type);
  if (declared && !note.type && !isContextFile(note.path) && fold(declared) !== 'note') {
    const known = notebook.schema.types.map(({ name }) => name).join(', ');
    const fix = `Use one of ${known}, or add it under notes.types in lore.yaml.`;
    yield { ...at('type'), code: 'unknown-type', message: `There is no type named ${declared}.`, fix };
  }
  if (isContextFile(note.path) && note.links.some(({ field }) => field === 'supersedes')) {
    const message = 'A CONTEXT.md cannot supersede a note.';
    yield { ...at('supersedes'), code: 'invalid-field', message, fix: 'Record that in a decision.' };
  }

  for (const field of new Set([...Object.keys(COMMON_FIELDS), ...Object.keys(note.type?.fields ?? {})])) {
    const { kind, required, values, to } = { ...COMMON_FIELDS[field], ...note.type?.fields[field] };
    const value = (Object.hasOwn(note.fields, field) ? note.fields[field] : undefined) ?? null;
    const wanted = values ? `one of ${values.join(', ')}` : KINDS[kind ?? 'text'].wanted;
    if (isEmpty(value)) {
      const message = `Every ${note.kind} needs \`${field}\`.`;
      if (required) yield { ...at(field), code: 'missing-field', message, fix: `Add it, with ${wanted}.` };
      continue;
    }
    const strangers = values ? textsOf(value).filter((text) => !values.map(fold).includes(fold(text))) : [];
    if (strangers.length > 0 || (!KINDS[kind ?? 'list'].fits(value) && (kind || values))) {
      const message = `\`${field}\` cannot be ${JSON.stringify(strangers[0] ?? value)}.`;
      yield { ...at(field, strangers[0]), code: 'invalid-field', message, fix: `Write ${wanted}.` };
    }
    for (const link of to ? notebook.linkedFrom(note) : []) {
      if (link.field !== field || fold(link.to.kind) === fold(to ?? '')) continue;
      const message = `\`${field}\` leads to ${notebook.names.of(link.to)}, which is no ${to}.`;
      yield { ...at(field, link.to.stem), code: 'invalid-field', message, fix: `Link to a note of type ${to}.` };
    }
  }
}
