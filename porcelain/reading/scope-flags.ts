import { STATUSES } from '../../objects/kinds/tree.ts';
import type { Flag } from '../../plumbing/command/command.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { SEARCH_MODES } from '../../runtime/contracts/search.ts';
import type { Scope } from '../../runtime/search/retrieve.ts';
import { parseTime } from '../../runtime/transcripts/time.ts';
import { ROLES } from '../../runtime/transcripts/turn.ts';

/** The flags that choose which sources may answer, and how they are matched. */
export const SCOPE_FLAGS = {
  path: { value: 'glob', repeatable: true, help: 'Only this file, folder or glob; a leading ! excludes' },
  type: { value: 'type', repeatable: true, help: 'Only this kind of file, such as pdf or md' },
  status: { value: 'status', repeatable: true, choices: STATUSES, help: 'Only sources of this status' },
  field: { value: 'name=value', repeatable: true, help: 'Only sources with this front matter' },
  role: { value: 'role', repeatable: true, choices: ROLES, help: 'Only the turns of conversations by this role' },
  since: { value: 'when', help: 'Only turns from then on: 2026-03-04, an ISO time, or an age such as 7d' },
  until: { value: 'when', help: 'Only turns up to and including then' },
  touched: { value: 'glob', repeatable: true, help: 'Only turns that read or edited this file, folder or glob' },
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

const HOUR_MS = 3_600_000;
const HOURS_BY_UNIT: Record<string, number> = { h: 1, d: 24, w: 168 };

function timeOf(input: Input<'since' | 'until'>, flag: 'since' | 'until'): string | undefined {
  const text = input.text(flag);
  if (text === undefined || parseTime(text)) return text;
  const [, count, unit = ''] = /^(\d{1,4})(\w)$/.exec(text) ?? [];
  const hours = HOURS_BY_UNIT[unit];
  if (hours) return new Date(Date.now() - Number(count) * hours * HOUR_MS).toISOString();
  throw invalidArgument(`--${flag} cannot be "${text}".`, 'Write it as 2026-03-04, 2026-03-04T09:30+01:00 or 7d.');
}

export function scopeOf(input: Input<keyof typeof SCOPE_FLAGS>): Scope {
  return {
    filters: {
      paths: input.list('path'),
      types: input.list('type').flatMap((types) => types.split(',')),
      statuses: STATUSES.filter((status) => input.list('status').includes(status)),
      fields: input.has('field') ? fieldsOf(input.list('field')) : undefined,
      roles: ROLES.filter((role) => input.list('role').includes(role)),
      since: timeOf(input, 'since'),
      until: timeOf(input, 'until'),
      touched: input.list('touched'),
    },
    includeArchived: input.has('include-archived'),
    mode: input.choice('mode', SEARCH_MODES),
  };
}
