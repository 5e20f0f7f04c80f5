import { analyse } from '../text/analyser.ts';

const LEAST_OVERLAP = 0.9;
/** Passages that differ in a figure or a negation say different things, however alike they look. */
const TELLING = /\d|^(?:no|not|t|never|none|without|cannot)$/;

interface Fingerprint {
  pairs: Set<string>;
  telling: string;
}

interface Seen {
  text: string;
  fingerprint?: Fingerprint;
}

function fingerprintOf(seen: Seen): Fingerprint {
  if (seen.fingerprint) return seen.fingerprint;
  const terms = analyse(seen.text).terms.split(' ');
  const pairs = new Set(terms.map((term, at) => `${term} ${terms[at + 1]}`));
  seen.fingerprint = { pairs, telling: terms.filter((term) => TELLING.test(term)).join(' ') };
  return seen.fingerprint;
}

function areAlike(a: Seen, b: Seen): boolean {
  if (Math.min(a.text.length, b.text.length) < LEAST_OVERLAP * Math.max(a.text.length, b.text.length)) return false;
  const [left, right] = [fingerprintOf(a), fingerprintOf(b)];
  if (left.telling !== right.telling) return false;
  let shared = 0;
  for (const pair of left.pairs) if (right.pairs.has(pair)) shared++;
  return shared >= LEAST_OVERLAP * (left.pairs.size + right.pairs.size - shared);
}

/** The texts taken so far, to tell when another says the same in nearly the same words. */
export class TakenTexts {
  readonly #seen: Seen[] = [];

  add(text: string): void {
    this.#seen.push({ text });
  }

  hasLike(text: string): boolean {
    const candidate = { text };
    return this.#seen.some((seen) => areAlike(seen, candidate));
  }
}
