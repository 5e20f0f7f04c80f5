import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { LoreError, messageOf } from '../../objects/errors.ts';

type Issue = z.core.$ZodIssue;

/** Of a union's complaints, those of the branch that has the value's own type. */
function narrowest(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const fitting = issue.errors.find((branch) => !branch.some((one) => one.code === 'invalid_type' && !one.path.length));
  const branch = fitting ?? issue.errors[0];
  return branch?.flatMap((inner) => narrowest({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

function offsetOf(document: Document, path: PropertyKey[], key?: string): number {
  const node = document.getIn(path, true);
  if (!isNode(node)) return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
  const named = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key)?.key : undefined;
  return (isNode(named) ? named : node).range?.[0] ?? 0;
}

/** What pasting from a page or a chat leaves on a line, which the parser's own message would not name. */
function pastedFault(line = ''): string | undefined {
  if (line.startsWith('```')) return 'Remove the ``` lines around the YAML';
  return line.includes('\u00a0') ? 'A no-break space stands where YAML needs a plain one' : undefined;
}

const isQuotedLiteral = (node: unknown): boolean =>
  isScalar(node) && !!node.type?.startsWith('QUOTE') && /^(?:\d+|true|false)$/.test(String(node.value));

/** Reads YAML against `schema`. A refusal names each faulty line. A key with no value counts as absent. */
export function parseYamlFile<Schema extends z.ZodMiniType>(
  name: string,
  text: string,
  schema: Schema,
): z.infer<Schema> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'silent', merge: true });
  const at = (offset: number) => `${name}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const refusal = (faults: string[], step: string) => new LoreError('LORE_E_CONFIG_INVALID', faults.join('\n'), step);
  const quoting = 'Correct the YAML: indent with spaces, and quote a value that starts with * or ! or holds a colon.';
  const correction = `Correct ${name} at that line.`;

  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) {
    const pasted = pastedFault(text.split('\n')[lineCounter.linePos(syntax.pos[0]).line - 1]);
    throw refusal([`${at(syntax.pos[0])}: ${pasted ?? syntax.message}`], pasted ? correction : quoting);
  }
  visit(document, {
    Pair: (_, { value }) => (isScalar(value) && value.value === null && value.source === '' ? visit.REMOVE : undefined),
    Alias: (_, alias) => {
      if (!alias.resolve(document))
        throw refusal([`${at(alias.range?.[0] ?? 0)}: *${alias.source} needs quotes`], quoting);
    },
  });
  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    throw refusal([`${name}: ${messageOf(error)}`], quoting);
  }

  const checked = schema.safeParse(value, { error: english().localeError });
  if (checked.success) return checked.data;
  const faults = checked.error.issues.flatMap(narrowest).map((issue) => {
    const place = at(offsetOf(document, issue.path, issue.code === 'unrecognized_keys' ? issue.keys[0] : undefined));
    if (issue.path.length === 0) return `${place}: ${issue.message}`;
    const key = `${place}: ${issue.path.join('.')}`;
    if (!document.hasIn(issue.path)) return `${key} is missing`;
    return `${key}: ${issue.message}${isQuotedLiteral(document.getIn(issue.path, true)) ? ' (the quotes make it text)' : ''}`;
  });
  throw refusal(faults, correction);
}
