import type { ContextItem } from '../contracts/context.ts';
import type { PassageAt } from '../projection/search-index.ts';
import { locatorOfPassage, standingOfDocument } from '../search/passages.ts';
import { bestMatchIn } from '../search/snippet.ts';
import { countLineFeeds } from '../sources/locator.ts';
import { tokensInJson } from './tokens.ts';

const LEAST_EXCERPT = 60;

export const itemOf = (role: ContextItem['role'], at: PassageAt, text: string, score?: number): ContextItem => ({
  id: at.chunk.id,
  role,
  text,
  locator: locatorOfPassage(at, text),
  ...standingOfDocument(at.document),
  ...(score !== undefined && { score }),
});

/** About `length` units of `text` from a little before `focus`, cut at a line, else at a space, else at a character. */
function rangeAround(text: string, focus: number, length: number): [number, number] {
  const earliest = Math.max(0, Math.floor(Math.min(focus - length / 4, text.length - length)));
  const breakAfter = (mark: string) => {
    const at = text.indexOf(mark, earliest - 1) + 1;
    return at > 0 && at <= focus ? at : undefined;
  };
  const whole = (at: number) => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at);
  const start = earliest === 0 ? 0 : (breakAfter('\n') ?? breakAfter(' ') ?? whole(earliest));
  if (start + length >= text.length) return [start, text.length];
  const breakBefore = (mark: string) => {
    const at = text.lastIndexOf(mark, start + length - 1) + 1;
    return at > Math.max(focus, start + length / 2) ? at : undefined;
  };
  return [start, breakBefore('\n') ?? breakBefore(' ') ?? whole(start + length)];
}

/** `item` cut down to `tokens`, around its best match for `worth`. Nothing when too little would be left. */
export function shortened(
  item: ContextItem,
  at: PassageAt,
  tokens: number,
  worth = new Map<string, number>(),
): ContextItem | undefined {
  const { text } = item;
  const whole = tokensInJson(item);
  if (whole <= tokens) return item;
  const focus = worth.size > 0 ? bestMatchIn(text, worth) : 0;
  const frame = whole - tokensInJson(text);
  const fitting = (text.length * (tokens - frame)) / (whole - frame);
  for (let length = Math.floor(fitting); length >= LEAST_EXCERPT; length = Math.floor(length * 0.85)) {
    const [start, end] = rangeAround(text, focus, length);
    const line = at.line + countLineFeeds(text.slice(0, start));
    const part = { ...itemOf(item.role, { ...at, line }, text.slice(start, end), item.score), truncated: true };
    if (tokensInJson(part) <= tokens) return part;
  }
  return undefined;
}
