/** A pair of parentheses that is neither escaped nor a pattern's own, as those of `@(a)` and `(a|b)` are. */
const PLAIN_PARENTHESES = /(?<![\\?+@!])\(([^()|\\]*)\)/g;

/** picomatch reads any parentheses as a group, but `Plans (2020)/*.md` and `app/(auth)/**` mean them as written. */
export const keepingParentheses = (glob: string): string => glob.replace(PLAIN_PARENTHESES, '\\($1\\)');
