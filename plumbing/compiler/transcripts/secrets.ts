const MASK = '[masked]';

const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

/** A key that is cut off is masked as far as it goes. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?!-----)[\s\S]){0,16384}-----END [A-Z ]{1,50}-----|-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:\s|\\n){1,20}[A-Za-z0-9+/=]{16,}){1,400}/g;

/** Tokens that their issuers mark with a prefix. */
const ISSUED_TOKEN = new RegExp(
  `(?:(?<![\\w-])|(?<=\\\\n))(?:${anyOf(
    /(?:AKIA|ASIA)[A-Z0-9]{16,}/,
    /(?:gh[pousr]|github_pat)_\w{20,}/,
    /(?:npm|hf|gsk|whsec|shpat|dop_v1)_[A-Za-z0-9]{24,}/,
    /(?:glpat|pypi|xai|sk-ant|sk-proj|GOCSPX)-[\w-]{20,}/,
    /sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{12,}/,
    /(?:xox[a-z]|xapp)-[\w-]{10,}/,
    /(?:AIza|ya29\.)[\w-]{30,}/,
    /SG\.[\w-]{16,}\.[\w-]{16,}/,
    /AGE-SECRET-KEY-1[A-Z0-9]{20,}/,
    /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  )})`,
  'g',
);

/** The first group stays, and the rest is the secret. */
const AFTER_A_LEAD = [
  /(:\/\/[^\s:/@]{0,200}:)(?![$<{[])[^\s/]{1,200}(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/g,
  /(\bAuthorization["']?: {0,3}["']?(?:Basic|Bearer|Token) )[\w.~+/=-]{8,}/gi,
  /(\bBearer )(?=[\w.~+/=-]{0,60}\d)[\w.~+/=-]{16,}/g,
];

const SECRET_NAME =
  /pass(?:word|wd|phrase)|[_-](?:pass|pwd)|secret|token|(?:api|access|account|private|secret|signing|encryption)[_-]?key/;
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME.source})(["'\`*]{0,3}(?: {0,20}(?::=|=>|[:=]) {0,20}| is | )\\*{0,2} ?)("[^"\\n]{4,500}"|'[^'\\n]{4,500}'|\`[^\`\\s]{4,500}\`|[^\\s"'\`,;&]{4,4000})`,
  'gi',
);
/** A variable, a placeholder, a path, a call or a member, as code has them where a secret would go. */
const NOT_A_VALUE = /^(?:[$<{%[=(/~]|\.\.?\/|\*+$|[A-Za-z_][\w.]*[([<]|[A-Za-z_]+(?:\.[A-Za-z_]+)+\W*$)/;

/** Prose and code name secrets far more often than they give one, so a bare word is taken only from `NAME=word`. */
function isSecretValue(name: string, link: string, written: string): boolean {
  const isQuoted = /^["'`]/.test(written);
  const value = isQuoted ? written.slice(1, -1) : written;
  if (NOT_A_VALUE.test(value) || value.includes(MASK)) return false;
  const isPassword = /pass|pwd/i.test(name);
  const isMixed = /\d/.test(value) && /[A-Za-z]/.test(value);
  if (!/[:=]/.test(link)) return isMixed && value.length >= (isPassword ? 6 : 20);
  if (isQuoted) return isPassword || (value.length >= 8 && !value.includes(' '));
  return (link === '=' && (isPassword || name === name.toUpperCase())) || (isMixed && value.length >= 6);
}

/** Replaces what has the shape of a credential. It goes by shape alone, so it is a guardrail and no guarantee. */
export function maskSecrets(text: string): { text: string; masked: number } {
  let masked = 0;
  const mask = (lead = '') => {
    masked++;
    return lead + MASK;
  };
  let result = text.replace(PRIVATE_KEY, () => mask()).replace(ISSUED_TOKEN, () => mask());
  for (const pattern of AFTER_A_LEAD) result = result.replace(pattern, (_, lead: string) => mask(lead));

  let [kept, done] = ['', 0];
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(result); match; match = ASSIGNMENT.exec(result)) {
    const [whole, name = '', link = '', value = ''] = match;
    if (isSecretValue(name, link, value)) {
      kept += mask(result.slice(done, match.index) + name + link);
      done = match.index + whole.length;
      // What was no value may hold the next name, as in "the secret API_KEY=…".
    } else ASSIGNMENT.lastIndex = match.index + name.length;
  }
  return { text: kept + result.slice(done), masked };
}
