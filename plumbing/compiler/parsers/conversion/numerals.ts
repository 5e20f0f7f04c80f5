const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LARGEST_SPELLED = 3999;

export function roman(value: number): string {
  if (value < 1 || value > LARGEST_SPELLED) return String(value);
  let rest = value;
  let numeral = '';
  for (const [letters, worth] of ROMAN) {
    numeral += letters.repeat(Math.floor(rest / worth));
    rest %= worth;
  }
  return numeral;
}

/** Counts as Office does: a to z, then aa, bb and so on. */
export function lettered(value: number, alphabet = 'abcdefghijklmnopqrstuvwxyz'): string {
  if (value < 1 || value > LARGEST_SPELLED) return String(value);
  return alphabet.charAt((value - 1) % alphabet.length).repeat(Math.ceil(value / alphabet.length));
}

/** The whole number that a text starts with. */
export function integer(text: string | undefined): number | undefined {
  const value = Number.parseInt(text ?? '', 10);
  return Number.isSafeInteger(value) ? value : undefined;
}

/** Names rising numbers for a warning, as in `pages 2-4, 9`. */
export function namedRanges(noun: string, numbers: number[]): string {
  const ranges: [number, number][] = [];
  for (const number of numbers) {
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  const listed = ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`));
  return `${noun}${numbers.length === 1 ? '' : 's'} ${listed.join(', ')}`;
}
