export const DECIMAL_MARKS = ['.', ','] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** A number in text, with its value under each decimal mark that can explain it. */
export interface WrittenNumber {
  '.': number | undefined;
  ',': number | undefined;
  unit: string | undefined;
}

/** More digits than this may not survive as a 64-bit float, and are an identifier anyway. */
const MAX_INTEGER_DIGITS = 15;
const MAX_WRITTEN_LENGTH = 60;

const CURRENCY_CODES =
  'USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|BRL|MXN|ZAR|KRW|SGD|HKD|TRY|RUB|AED|ILS';
const CURRENCY = `(?:US|CA|AU|NZ|HK|MX|NT|[ACRS])?\\$|[€£¥￥₹₩₽₺₪₫฿₴₦₱]|kr\\.?|zł|Kč|Ft|Fr\\.|Rs\\.?|${CURRENCY_CODES}`;
const MEASURES =
  'mg|kg|g|t|lbs?|oz|mm|cm|km|m|mi|ft|in|ml|mL|l|L|ms|min|s|h|kWh|MWh|kW|MW|W|V|[kKMGT]i?B|[kMG]?Hz|km/h|mph|m²|m³|pcs';
/** A measure needs a space before it, because `5m` and `3L` are as often labels. */
const SUFFIX = `${CURRENCY}|[%‰円元원]|°[CF]?|(?<= )(?:${MEASURES})`;
const WRITTEN = new RegExp(
  `^([-+])? ?(${CURRENCY})? ?([-+])?([\\d.,](?:[\\d.,' ]*\\d)?)([eE][-+]?\\d{1,3})?(-)? ?(${SUFFIX})?$`,
);
const BRACKETED = new RegExp(`^(${CURRENCY})? ?\\( ?([^-+()]+?) ?\\) ?(${SUFFIX})?$`);
const UNIT = new RegExp(`^(?:${CURRENCY}|${MEASURES}|[%‰]|°[CF]?)$`);

/** Whole digits are plain, in threes, or in the Indian manner. A leading zero marks an identifier. */
const digitsPattern = (decimal: string, groups: string) =>
  new RegExp(
    `^(0|[1-9]\\d*|[1-9]\\d{0,2}([${groups}])\\d{3}(?:\\2\\d{3})*|[1-9]\\d?(?:,\\d\\d)+,\\d{3})?(?:[${decimal}](\\d+))?$`,
  );
const DIGITS = { '.': digitsPattern('.', ",' "), ',': digitsPattern(',', ".' ") };

function valueUnder(digits: string, exponent: string, mark: DecimalMark): number | undefined {
  const match = DIGITS[mark].exec(digits);
  if (!match || (mark === ',' && match[1]?.includes(','))) return undefined;
  const whole = (match[1] ?? '0').replace(/\D/g, '');
  const value = Number(`${whole}.${match[3] ?? 0}${exponent}`);
  return whole.length <= MAX_INTEGER_DIGITS && Number.isFinite(value) ? value : undefined;
}

/** The number of decimals when `text` is a bare number such as `-12.50`, and otherwise -1. Most numbers are. */
export function plainDecimals(text: string): number {
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  let point = text.length;
  for (let index = start; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === 46 && point === text.length) point = index;
    else if (code < 48 || code > 57) return -1;
  }
  const whole = point - start;
  if (whole === 0 || whole > MAX_INTEGER_DIGITS || (whole > 1 && text.charCodeAt(start) === 48)) return -1;
  if (point === text.length) return 0;
  return text.length - point - 1 || -1;
}

const inAscii = (text: string): string =>
  text
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/\s+/g, ' ')
    .replace(/[−–]/g, '-')
    .replaceAll('’', "'")
    .trim();

export function readNumber(written: string): WrittenNumber | undefined {
  if (written.length > MAX_WRITTEN_LENGTH || !/[\d０-９]/.test(written)) return undefined;
  let text = inAscii(written);
  const bracketed = BRACKETED.exec(text);
  if (bracketed) text = `-${bracketed[1] ?? ''}${bracketed[2]}${bracketed[3] ? ` ${bracketed[3]}` : ''}`;
  const match = WRITTEN.exec(text);
  if (!match) return undefined;
  const [, outer = '', prefix, inner = '', digits = '', exponent = '', trailing = '', suffix] = match;
  const sign = outer + inner + trailing;
  const isTelephone = sign === '+' && !prefix && !suffix && /^[\d ]{7,}$/.test(digits);
  const isCode = /^[eE]\d/.test(exponent) && /^\d+$/.test(digits);
  if (sign.length > 1 || (prefix && suffix) || isTelephone || isCode) return undefined;

  const signed = (mark: DecimalMark) => {
    const value = valueUnder(digits, exponent, mark);
    return value && sign === '-' ? -value : value;
  };
  const number = { '.': signed('.'), ',': signed(','), unit: prefix ?? suffix };
  // Nobody writes dollars or pounds in front of three decimals after a comma.
  if (prefix && /^(?:US)?[$£¥￥₹₩]$/.test(prefix) && digits.includes(',') && number['.'] !== undefined)
    number[','] = undefined;
  if (exponent && number['.'] !== number[','] && /^\d[.,]\d+$/.test(digits))
    number[digits.includes('.') ? ',' : '.'] = undefined;
  return number['.'] === undefined && number[','] === undefined ? undefined : number;
}

export const isNumber = (text: string): boolean => plainDecimals(text) >= 0 || readNumber(text) !== undefined;

export const isUnit = (text: string): boolean => UNIT.test(text);
