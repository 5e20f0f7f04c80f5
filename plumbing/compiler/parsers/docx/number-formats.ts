import { lettered, roman } from '../conversion/numerals.ts';

const UNITS =
  'One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen'.split(
    ' ',
  );
const TENS = 'Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety'.split(' ');
const RUSSIAN = 'абвгдежзиклмнопрстуфхцчшщыэюя';

type Spelling = (value: number) => string | undefined;

const fromList =
  (characters: string): Spelling =>
  (value) =>
    characters[value - 1];

function cardinal(value: number): string | undefined {
  if (value < 20) return UNITS[value - 1];
  const tens = TENS[Math.floor(value / 10) - 2];
  return tens && value % 10 > 0 ? `${tens}-${UNITS[(value % 10) - 1]?.toLowerCase()}` : tens;
}

function ideographic(value: number): string | undefined {
  if (value < 1 || value > 99) return undefined;
  const digit = (place: number) => '一二三四五六七八九'[place - 1] ?? '';
  const tens = Math.floor(value / 10);
  return `${tens > 1 ? digit(tens) : ''}${tens > 0 ? '十' : ''}${digit(value % 10)}`;
}

const ordinal: Spelling = (value) =>
  `${value}${(Math.floor(value / 10) % 10 !== 1 && ['th', 'st', 'nd', 'rd'][value % 10]) || 'th'}`;
const circled = fromList('①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳');
const fullWidth: Spelling = (value) =>
  String(value).replace(/\d/g, (digit) => '０１２３４５６７８９'.charAt(Number(digit)));

const SPELLINGS = new Map<string, Spelling>(
  Object.entries({
    none: () => '',
    decimal: String,
    decimalHalfWidth: String,
    decimalZero: (value: number) => String(value).padStart(2, '0'),
    decimalFullWidth: fullWidth,
    decimalEnclosedCircle: circled,
    decimalEnclosedCircleChinese: circled,
    lowerLetter: (value: number) => lettered(value),
    upperLetter: (value: number) => lettered(value).toUpperCase(),
    lowerRoman: roman,
    upperRoman: (value: number) => roman(value).toUpperCase(),
    russianLower: (value: number) => lettered(value, RUSSIAN),
    russianUpper: (value: number) => lettered(value, RUSSIAN).toUpperCase(),
    ordinal,
    cardinalText: cardinal,
    chineseCounting: ideographic,
    chineseCountingThousand: ideographic,
    japaneseCounting: ideographic,
    taiwaneseCounting: ideographic,
    taiwaneseCountingThousand: ideographic,
    ideographTraditional: fromList('甲乙丙丁戊己庚辛壬癸'),
    aiueoFullWidth: fromList('アイウエオカキクケコサシスセソタチツテト'),
    irohaFullWidth: fromList('イロハニホヘトチリヌルヲワカヨタレソツネ'),
    ganada: fromList('가나다라마바사아자차카타파하'),
  }),
);

/** Spells a number in one of Word's formats, or gives nothing if the format is not known or does not reach it. */
export const spellNumber = (format: string, value: number): string | undefined => SPELLINGS.get(format)?.(value);
