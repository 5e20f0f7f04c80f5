import { columnLetters, columnOfAddress } from '../../../../../objects/cell-address.ts';
import type { Formula } from '../../../../../objects/kinds/table.ts';

/** Text, a quoted sheet name and a structured reference are matched too, so that nothing in them counts as an address. */
const TOKEN =
  /"[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\w.$\u0080-\uffff])(\$?)([A-Z]{1,3})(\$?)([1-9]\d{0,6})(?![\w(.![\u0080-\uffff])|(?<![\w.$:])(\$?)([A-Z]{1,3}):(\$?)([A-Z]{1,3})(?![\w(!$])/g;

/** Makes the row numbers of a formula relative to `row`, and moves its relative columns right by `shift`. */
export function relativeFormula(text: string, row: number, shift = 0): Formula {
  const moved = (fixed = '', letters = '') =>
    fixed + (fixed || shift === 0 ? letters : columnLetters(Math.max(0, columnOfAddress(letters) + shift)));
  const parts: Formula = [];
  let literal = '';
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [whole, fixedColumn, letters, fixedRow, digits, fixedFrom, from, fixedTo, to] = match;
    literal += text.slice(end, match.index);
    end = match.index + whole.length;
    if (from) literal += `${moved(fixedFrom, from)}:${moved(fixedTo, to)}`;
    else if (!letters) literal += whole;
    else if (fixedRow) literal += `${moved(fixedColumn, letters)}$${digits}`;
    else {
      parts.push(literal + moved(fixedColumn, letters), Number(digits) - 1 - row);
      literal = '';
    }
  }
  literal += text.slice(end);
  return literal ? [...parts, literal] : parts;
}
