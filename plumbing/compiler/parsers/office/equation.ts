import { oneLine } from '../conversion/markdown-syntax.ts';
import { attributeOf, child, childrenNamed, type XmlElement } from './xml.ts';

const ACCENTS = new Map(
  Object.entries({
    '\u0302': 'hat',
    '\u0303': 'tilde',
    '\u0304': 'bar',
    '\u0305': 'bar',
    '\u0307': 'dot',
    '\u0308': 'ddot',
    '\u20d7': 'vec',
  }),
);

const script = (mark: string, text: string): string => text && (text.length === 1 ? mark + text : `${mark}{${text}}`);

function linear(element: XmlElement | undefined): string {
  if (!element || element.name.endsWith('Pr')) return '';
  const part = (name: string) => linear(child(element, name));
  const each = (name: string, parent = element) => childrenNamed(parent, name).map(linear);
  const setting = (name: string) => attributeOf(child(element, `${element.name}Pr`, name), 'val');
  const scripts = () => script('_', part('sub')) + script('^', part('sup'));
  switch (element.name) {
    case 't':
      return element.text;
    case 'del':
    case 'moveFrom':
      return '';
    case 'f':
      return setting('type') === 'noBar'
        ? `{${part('num')} \\atop ${part('den')}}`
        : `\\frac{${part('num')}}{${part('den')}}`;
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return part('e') + scripts();
    case 'sPre':
      return `{}${scripts()}${part('e')}`;
    case 'rad': {
      const degree = part('deg');
      return `\\sqrt${degree && `[${degree}]`}{${part('e')}}`;
    }
    case 'nary':
      return `${setting('chr') ?? '∫'}${scripts()} ${part('e')}`;
    case 'd':
      return (setting('begChr') ?? '(') + each('e').join(setting('sepChr') ?? '|') + (setting('endChr') ?? ')');
    case 'func':
      return `${part('fName')} ${part('e')}`;
    case 'limLow':
    case 'limUpp':
      return part('e') + script(element.name === 'limLow' ? '_' : '^', part('lim'));
    case 'acc':
      return `\\${ACCENTS.get(setting('chr') ?? '') ?? 'hat'}{${part('e')}}`;
    case 'bar':
      return `\\${setting('pos') === 'top' ? 'overline' : 'underline'}{${part('e')}}`;
    case 'm': {
      const rows = childrenNamed(element, 'mr').map((row) => each('e', row).join(' & '));
      return `\\begin{matrix}${rows.join(' \\\\ ')}\\end{matrix}`;
    }
    case 'eqArr':
      return each('e').join(' \\\\ ');
    default:
      return element.children.map(linear).join('');
  }
}

/** An Office Math equation as TeX between dollar signs. Symbols stay the characters that the author typed. */
export function equation(element: XmlElement): string {
  const tex = oneLine(linear(element)).trim();
  return tex && `$${tex}$`;
}
