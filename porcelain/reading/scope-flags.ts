import { STATUSES } from '../../objects/kinds/tree.ts';
import type { Flag } from '../../plumbing/command/command.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { SEARCH_MODES } from '../../runtime/contracts/search.ts';
import type { Scope } from '../../runtime/search/retrieve.ts';

/** The flags that choose which sources may answer, and how they are matched. */
export const SCOPE_FLAGS = {
  path: { value: 'glob', repeatable: true, help: 'Only this file, folder or glob; a leading ! excludes' },
  type: { value: 'type', repeatable: true, help: 'Only this kind of file, such as pdf or md' },
  status: { value: 'status', repeatable: true, choices: STATUSES, help: 'Only sources of this status' },
  field: { value: 'name=value', repeatable: true, help: 'Only sources with this front matter' },
  'include-archived': { help: 'Let archived sources answer even when others do' },
  mode: {
    value: 'mode',
    choices: SEARCH_MODES,
    help: 'Match words, meaning or both (default: both, if the build can)',
  },
} satisfies Record<string, Flag>;

function fieldsOf(pairs: string[]): Record<string, string[]> {
  const fields = new Map<string, string[]>();
  for (const pair of pairs) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name || value === undefined)
      throw invalidArgument(`--field cannot be "${pair}".`, 'Write it as owner=finance.');
    fields.set(name, [...(fields.get(name) ?? []), value]);
  }
  return Object.fromEntries(fields);
}

export function scopeOf(input: Input<keyof typeof SCOPE_FLAGS>): Scope {
  return {
    filters: {
      paths: input.list('path'),
      types: input.list('type').flatMap((types) => types.split(',')),
      statuses: STATUSES.filter((status) => input.list('status').includes(status)),
      fields: input.has('field') ? fieldsOf(input.list('field')) : undefined,
    },
    includeArchived: input.has('include-archived'),
    mode: input.choice('mode', SEARCH_MODES),
  };
}
