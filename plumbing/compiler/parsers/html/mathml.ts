import { attribute, childElements, type Element, textOf } from './dom.ts';

const grouped = (tex = ''): string => (tex.length === 1 ? tex : `{${tex}}`);

/** MathML as TeX. Its bare text would not do: the fraction ½ would read 12. */
export function texOfMathml(element: Element): string {
  const parts = childElements(element).map(texOfMathml);
  const [first = '', second = '', third = ''] = parts;
  switch (element.tagName) {
    case 'annotation':
    case 'annotation-xml':
    case 'mphantom':
      return '';
    case 'mfrac':
      return `\\frac{${first}}{${second}}`;
    case 'msqrt':
      return `\\sqrt{${parts.join('')}}`;
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`;
    case 'msup':
    case 'mover':
      return `${first}^${grouped(second)}`;
    case 'msub':
    case 'munder':
      return `${first}_${grouped(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${first}_${grouped(second)}^${grouped(third)}`;
    case 'mfenced':
      return `${attribute(element, 'open') ?? '('}${parts.join(', ')}${attribute(element, 'close') ?? ')'}`;
    case 'mtable':
      return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    default:
      return parts.length > 0 ? parts.join('') : textOf(element);
  }
}
