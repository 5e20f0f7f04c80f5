const PASSWORD_NAME = /pass(?:word|wd|phrase)|[_.-]pass(?![a-z])|(?<![a-z$])pwd/;
const SECRET_NAME = /(?:api|access|account|private|secret|signing|encryption)[_ -]?key|secret|token/;
/** These name other things as often, as does any name with an ending, such as `TOKEN_URL`. */
const VAGUE_NAME = /key|auth(?:orization)?|credentials?|signature|(?<![a-z])sig/;
const NAME = new RegExp(
  `(?:(${PASSWORD_NAME.source})|(${SECRET_NAME.source})|${VAGUE_NAME.source})(?=((?:[_-][a-z0-9]{1,20}){0,3}))`,
  'gi',
);

/** What closes a name, as in `"token"`, `env['TOKEN']`, `**Token**` and `token: string`. */
const NAME_END = /(?:\\{0,3}["'`*\]]){0,3}(?:: (?:string|str)(?= =))?/;
const linkBy = ({ source }: RegExp) => new RegExp(`${NAME_END.source}(?:${source})\\*{0,2}[ \\t]{0,20}`, 'iy');
const ASSIGNMENT = linkBy(/[ \t]{0,20}(?::=|=>|[:=])/);
/** A value on the line below, prose, a table, a flag, an element and a call. */
const MENTION = linkBy(/:?\n[ \t]{1,40}(?:value:)?| is\b:?| {0,20}\||[ >(]/);

const QUOTED = /\\"[^"\n]{4,500}\\"|"(?:[^"\\\n]|\\.){4,500}"|'[^'\n]{4,500}'|`[^`\s]{4,500}`/;
/** A separator belongs to the value unless a space or another setting follows it. A quote may be left open. */
const BARE = /["']?(?:(?!<\/)[^\s"'`,;&]|[,;&](?![\s,;&]|$|[\w .-]{1,30}=)){4,200}/;
const VALUE = new RegExp(`(${QUOTED.source})|${BARE.source}`, 'y');
/** The rest of a value that is too long to be worth judging whole. */
const REST = /[\w+/=.-]*/y;

/** A variable, a placeholder, a path, a call or a member, as code has them where a secret would go. */
const NOT_A_VALUE =
  /^(?:\$(?!\w*\$)|[<{%[=(/~]|\.\.?\/|\w+:\/\/|\*+$|[A-Za-z_][\w.]*[([<]|[A-Za-z_]+(?:\.[A-Za-z_]+)+\W*$)/;
const TYPE_OR_KEYWORD =
  /^(?:string|text|bytes|required|optional|null|none|undefined|true|false|(?:\w+_)?password)$|[.:?]$/i;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/i;

/** Only the characters of a token, with a long run in which digits and letters take turns. */
function looksGenerated(value: string): boolean {
  if (!/^[\w+/=.%~-]{20,}[)\]}]*$/.test(value) || /^[/~.].*\.\w{1,5}$/.test(value)) return false;
  return UUID.test(value) || (value.match(/[A-Za-z0-9]{16,}/g) ?? []).some((run) => /\d[A-Za-z]+\d/.test(run));
}

interface Candidate {
  name: string;
  kind: 'password' | 'secret' | 'vague';
  link: string;
  isAssigned: boolean;
  value: string;
  isQuoted: boolean;
  endsLine: boolean;
}

/** Prose and code name secrets far more often than they give one, so the plainer the value, the more it takes. */
function isSecret({ name, kind, link, isAssigned, value, isQuoted, endsLine }: Candidate): boolean {
  if (looksGenerated(value)) return true;
  if (kind === 'vague' || NOT_A_VALUE.test(value) || value.includes('[masked]')) return false;
  const isPassword = kind === 'password';
  const isMixed = /\d/.test(value) && /[A-Za-z]/.test(value);
  if (!isAssigned) return isMixed && value.length >= (isPassword ? 6 : 20);
  if (isQuoted) return isPassword || (value.length >= 8 && !value.includes(' '));
  if (link === '=' && (isPassword || name === name.toUpperCase())) return true;
  return (isMixed && value.length >= 6) || (isPassword && endsLine && !TYPE_OR_KEYWORD.test(value));
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function secretAfter(text: string, named: RegExpExecArray): [start: number, end: number] | undefined {
  const [name, password, secret, ending = ''] = named;
  const kind = ending || !(password || secret) ? 'vague' : password ? 'password' : 'secret';
  const after = named.index + name.length + ending.length;
  for (const pattern of [ASSIGNMENT, MENTION]) {
    const link = matchAt(pattern, text, after)?.[0];
    const found = link && matchAt(VALUE, text, after + link.length);
    if (!link || !found) continue;
    const isQuoted = found[1] !== undefined;
    const value = found[0].replace(/^\\?["'`]|\\?["'`]$/g, '');
    const end = found.index + found[0].length;
    const endsLine = (text[end] ?? '\n') === '\n';
    if (!isSecret({ name, kind, link, isAssigned: pattern === ASSIGNMENT, value, isQuoted, endsLine })) continue;
    return [found.index, isQuoted ? end : end + (matchAt(REST, text, end)?.[0].length ?? 0)];
  }
  return undefined;
}

/** Where `text` gives a value to a name such as `password` or `API_KEY`, in order. */
export function* namedSecrets(text: string): Generator<[start: number, end: number]> {
  let done = 0;
  for (const named of text.matchAll(NAME)) {
    const range = named.index < done ? undefined : secretAfter(text, named);
    if (!range) continue;
    done = range[1];
    yield range;
  }
}
