const INLINE_SYNTAX =
  /\\(?=[!-/:-@[-`{-~]|$)|`|~(?=~)|(?<=~)~|(?<! )\*|\*(?! )|(?<!\w)_(?!_* )|<(?=[a-zA-Z/!?])|&(?=#?\w{1,32};)|\[(?=[[^])|(?<=\])\(/g;
const BLOCK_SYNTAX = /^(?:#{1,6}(?= |$)|>|[-+*](?= |$)|[-=_|:][-=_|: ]*$|\[(?=[^\]\n]{0,999}\]:)(?!\^))/gm;
const ORDERED_MARKER = /^(\d{1,9})([.)])(?= |$)/gm;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff]/g;
const SPACES = /[ \t\n\r\f\v\xa0\u2000-\u200a\u2028\u2029\u202f]+/g;

/** Text on one line, without the soft hyphens and control characters that would split its words. */
export const oneLine = (text: string): string => text.replace(INVISIBLE, '').replace(SPACES, ' ');

/** Plain text as inline Markdown, escaped only where it would otherwise read as syntax. */
export const inlineText = (text: string): string => oneLine(text).replace(INLINE_SYNTAX, '\\$&');

/** Inline Markdown as trimmed lines, none of them blank. */
const tidyLines = (inline: string): string =>
  inline
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '')
    .join('\n')
    .replace(/`[^`\n]*`| {2,}/g, (found) => (found.startsWith('`') ? found : ' '));

const joinedLines = (markdown: string): string => tidyLines(markdown).replaceAll('\n', ' ');

/** Inline Markdown as a paragraph, in which no line can open another kind of block. */
export const paragraph = (inline: string): string =>
  tidyLines(inline).replace(BLOCK_SYNTAX, '\\$&').replace(ORDERED_MARKER, '$1\\$2');

export function heading(depth: number, inline: string): string {
  const title = joinedLines(inline).replace(/(?<=^| )#+$/, '\\$&');
  return title && `${'#'.repeat(Math.min(Math.max(depth, 1), 6))} ${title}`;
}

function backticksAround(code: string, least: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

export function codeBlock(code: string, language = ''): string {
  if (code.trim() === '') return '';
  const fence = backticksAround(code, 3);
  return `${fence}${language.replace(/[^\w+#.-]/g, '')}\n${code.replace(/^\n+/, '').trimEnd()}\n${fence}`;
}

/** Puts marks around inline Markdown, leaving the spaces at its ends outside them. */
export function wrapped(inline: string, before: string, after = before): string {
  const core = inline.trim();
  if (core === '') return inline;
  const start = inline.length - inline.trimStart().length;
  return `${inline.slice(0, start)}${before}${core}${after}${inline.slice(start + core.length)}`;
}

export function inlineCode(code: string): string {
  const ticks = backticksAround(code, 1);
  const padding = code.includes('`') ? ' ' : '';
  return wrapped(oneLine(code), ticks + padding, padding + ticks);
}

const percentEncoded = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** Only the label is kept of a link that leads nowhere outside its own document. */
export function link(label: string, address: string | undefined): string {
  const target = oneLine(address ?? '').trim();
  if (/^(?:$|#|javascript:|data:|vbscript:)/i.test(target) || label.trim() === inlineText(target)) return label;
  return wrapped(label, '[', `](${target.replace(/[ ()<>\\]/g, percentEncoded)})`);
}

/**
 * What goes before a raised or lowered number: a mark where joining would change a value, as in `10^6`, and a space
 * where it would change a word, as a footnote's number does. `m2` and `H2O` stay whole.
 */
export function scriptMark(before: string, script: string, position: 'super' | 'sub'): string {
  if (!/^[-+\u2212]?\d/.test(script)) return '';
  if (/\d/.test(before.slice(-1))) return position === 'super' ? '^' : '_';
  return position === 'super' && /[A-Za-zÀ-ɏ]{3}/.test(before.slice(-3)) ? ' ' : '';
}

export function picture(description = ''): string {
  const text = inlineText(description).trim();
  return text ? `[image: ${text}]` : '';
}

export const joinBlocks = (blocks: string[]): string => blocks.filter((block) => block !== '').join('\n\n');

export const quote = (markdown: string): string =>
  markdown === '' ? '' : markdown.replace(/^/gm, '> ').replace(/^> $/gm, '>');

/** `marker` is `-` or a number with its dot. */
export const listItem = (marker: string, markdown: string): string =>
  `${marker} ${markdown.replace(/\n(?=[^\n])/g, `\n${' '.repeat(marker.length + 1)}`)}`;

/** The first row is the header. Rows and columns that hold nothing are left out. */
export function table(cells: string[][]): string {
  const rows = cells
    .map((row) => Array.from(row, (cell = '') => joinedLines(cell).replace(/\\?\|/g, '\\|')))
    .filter((row) => row.some((cell) => cell !== ''));
  const used = new Set<number>();
  for (const row of rows) for (const [column, cell] of row.entries()) if (cell !== '') used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  const lines = rows.map((row) => `| ${columns.map((column) => row[column] ?? '').join(' | ')} |`);
  if (lines.length > 0) lines.splice(1, 0, `|${' --- |'.repeat(columns.length)}`);
  return lines.join('\n');
}
