import { namedSecrets } from './named-secrets.ts';

const MASK = '[masked]';

const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

/** A key that is cut off is masked as far as its lines go, past headers, line numbers and the marks of a diff. */
const PRIVATE_KEY = new RegExp(
  `-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:${anyOf(
    /(?:(?!-----)[\s\S]){0,16384}-----END [A-Z ]{1,50}-----/,
    /[\s\S]{0,120}?[A-Za-z0-9+/=]{40,}(?:(?:\s|\\n)[\s\d→|:>#-]{0,20}?[A-Za-z0-9+/=]{16,}){0,400}/,
  )})`,
  'g',
);

/** Tokens that their issuers mark with a prefix. */
const ISSUED_TOKEN = new RegExp(
  `(?:(?<![A-Za-z0-9-])|(?<=\\\\[nrt]|%[0-9A-F]{2}))(?:${anyOf(
    /(?:AKIA|ASIA)[A-Z0-9]{16,}/,
    /(?:gh[pousr]|github_pat)_\w{20,}/,
    /(?:npm|hf|gsk|whsec|shpat|dop_v1)_[A-Za-z0-9]{24,}/,
    /(?:glpat|pypi|xai|sk-ant|sk-proj|GOCSPX)-[\w-]{20,}/,
    /sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{12,}/,
    /(?:xox[a-z]|xapp)-[\w-]{10,}/,
    /(?:AIza|ya29\.)[\w-]{30,}/,
    /SG\.[\w-]{16,}\.[\w-]{16,}/,
    /\d{8,10}:AA[\w-]{30,}/,
    /AGE-SECRET-KEY-1[A-Z0-9]{20,}/,
    /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  )})`,
  'g',
);

/** The first group stays, and the rest is the secret. */
const AFTER_A_LEAD = [
  /(:\/\/[^\s:/@]{0,200}:)(?![$<{[])(?:[^\s/]{1,200}|(?!\d+\/)[^\s@]{1,200})(?=@)/g,
  /(:\/\/)(?=[A-Za-z]{0,60}\d)\w{20,200}(?=(?::[^\s/]{0,200})?@)/g,
  /(\bcurl (?:[^\n]|(?<=\\)\n){0,500}?(?<= )(?:-u|--user)[ =]["']?[^\s:]{1,100}:)(?![$<{[])[^\s"'`]+/g,
  /(\b(?:mysql|mariadb)[a-z]{0,10} [^\n]{0,200}?(?<= )-p["']?)(?![$<{[])[^\s"'`]+/g,
  /(\bCookie["']?: {0,3}["']?[\w.-]{1,100}=)(?![$<{[])[^\n"'`]{8,}/gi,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/g,
  /(\bAuthorization["']?: {0,3}["']?(?:Basic|Bearer|Token) )[\w.~+/=-]{8,}/gi,
  /(\bBearer )(?=[\w.~+/=-]{0,60}\d)[\w.~+/=-]{16,}/gi,
];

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
  for (const [start, end] of namedSecrets(result)) {
    kept += mask(result.slice(done, start));
    done = end;
  }
  return { text: kept + result.slice(done), masked };
}
