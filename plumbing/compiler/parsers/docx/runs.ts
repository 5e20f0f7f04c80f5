import { inlineText, link, scriptMark, wrapped } from '../conversion/markdown-syntax.ts';
import { equation } from '../office/equation.ts';
import type { Linked } from '../office/graphics.ts';
import type { Omission } from '../office/omissions.ts';
import { chosenContent } from '../office/parts.ts';
import { symbolCharacter, withSymbols } from '../office/symbols.ts';
import { attributeOf, child, type XmlElement } from '../office/xml.ts';
import { isOn, type Styles, settingOf } from './styles.ts';

/** What the runs of one part need from the document around them. */
export interface RunContext {
  styles: Styles;
  linked: Linked;
  omissions: Set<Omission>;
  /** Takes a reference to a footnote, endnote or comment, and gives the mark that stands for it in the text. */
  refer(kind: string, id: string): string;
}

/** Text in one format. `isMarkdown` text needs no escaping. */
interface Piece {
  text: string;
  isMarkdown?: boolean;
  address?: string | undefined;
  struck?: boolean;
  position?: string | undefined;
}

/** A field's instruction is never shown; its cached result is. Fields nest, and may span paragraphs. */
interface Field {
  instruction: string;
  inResult: boolean;
}

export interface ParagraphContent {
  /** Inline Markdown, with a line feed for each break. */
  inline: string;
  plain: string;
  /** Pictures, charts, text boxes and objects, which are written after the paragraph so that its sentences stay whole. */
  drawings: XmlElement[];
}

const CHARACTERS = new Map(Object.entries({ tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }));

const addressIn = (instruction = ''): string | undefined => /^\s*HYPERLINK\s+"([^"]+)"/.exec(instruction)?.[1];

function formField(data: XmlElement | undefined): string {
  const box = child(data, 'checkBox');
  if (box) return isOn(child(box, 'checked') ?? child(box, 'default')) ? '☒' : '☐';
  const list = child(data, 'ddList');
  const entries = list?.children.filter(({ name }) => name === 'listEntry');
  return settingOf(entries?.[Number(settingOf(list, 'result') ?? 0)]) ?? '';
}

function toMarkdown(pieces: Piece[]): string {
  let markdown = '';
  for (const { text, isMarkdown, address, struck, position } of pieces) {
    const escaped = isMarkdown ? text : text.split('\n').map(inlineText).join('\n');
    if (position === 'superscript' || position === 'subscript') {
      markdown += scriptMark(markdown, text, position === 'superscript' ? 'super' : 'sub');
    }
    markdown += link(struck ? wrapped(escaped, '~~') : escaped, address);
  }
  return markdown;
}

/** Reads the paragraphs of one part in order, with tracked changes accepted. */
export class RunReader {
  readonly #context: RunContext;
  readonly #fields: Field[] = [];
  #pieces: Piece[] = [];
  #drawings: XmlElement[] = [];

  constructor(context: RunContext) {
    this.#context = context;
  }

  read(paragraph: XmlElement): ParagraphContent {
    this.#pieces = [];
    this.#drawings = [];
    this.#visit(paragraph.children, {});
    // An instruction that is never closed must not hide the rest of the document.
    for (const field of this.#fields) field.inResult = true;
    const plain = this.#pieces.map(({ text }) => text).join('');
    return { inline: toMarkdown(this.#pieces), plain, drawings: this.#drawings };
  }

  #add(piece: Piece): void {
    if (piece.text === '') return;
    const address =
      piece.address ?? addressIn(this.#fields.findLast((field) => addressIn(field.instruction))?.instruction);
    const last = this.#pieces.at(-1);
    const sameFormat = last?.address === address && last?.struck === piece.struck && last?.position === piece.position;
    if (last && sameFormat && !last.isMarkdown && !piece.isMarkdown) last.text += piece.text;
    else this.#pieces.push({ ...piece, address });
  }

  #visit(elements: XmlElement[], format: Omit<Piece, 'text'>, font?: string): void {
    const { linked, omissions, refer } = this.#context;
    for (const element of elements) {
      const { name } = element;
      if (name === 'r') this.#run(element, format);
      else if (name === 't') this.#add({ ...format, text: withSymbols(element.text, font) });
      else if (CHARACTERS.has(name)) this.#add({ ...format, text: CHARACTERS.get(name) ?? '' });
      else if (name === 'sym') {
        const code = Number.parseInt(attributeOf(element, 'char') ?? '', 16);
        this.#add({
          ...format,
          text: symbolCharacter(attributeOf(element, 'font') ?? '', code) ?? String.fromCharCode(code),
        });
      } else if (name === 'del' || name === 'moveFrom') omissions.add('tracked-changes');
      else if (name === 'hyperlink' || name === 'fldSimple') {
        const address =
          linked.addresses.get(attributeOf(element, 'id') ?? '') ?? addressIn(attributeOf(element, 'instr'));
        const anchor = attributeOf(element, 'anchor');
        this.#visit(element.children, { ...format, address: address && anchor ? `${address}#${anchor}` : address });
      } else if (name === 'fldChar' || name === 'instrText') this.#fieldPart(element);
      else if (name === 'oMath') this.#add({ text: equation(element), isMarkdown: true });
      else if (/^(?:footnote|endnote|comment)Reference$/.test(name)) {
        this.#add({ text: refer(name.replace('Reference', ''), attributeOf(element, 'id') ?? ''), isMarkdown: true });
      } else if (name === 'drawing' || name === 'pict' || name === 'object') this.#drawings.push(element);
      else if (name === 'AlternateContent') {
        // An emoji's choice is a code in an extension element, and its fallback is plain text.
        const isEmoji = child(element, 'Choice', 'symEx') !== undefined;
        this.#visit(isEmoji ? (child(element, 'Fallback')?.children ?? []) : chosenContent(element), format, font);
      } else if (name !== 'rt' && !name.endsWith('Pr')) this.#visit(element.children, format, font);
    }
  }

  #run(run: XmlElement, { address }: Omit<Piece, 'text'>): void {
    const properties = child(run, 'rPr');
    const property = (name: string) => this.#context.styles.property(properties, name);
    const isHidden = isOn(property('vanish'));
    if (isHidden && child(run, 't')?.text.trim()) this.#context.omissions.add('hidden-text');
    const struck = isOn(property('strike')) || isOn(property('dstrike'));
    const format = { address, struck, position: settingOf(property('vertAlign')) };
    const font = attributeOf(property('rFonts'), 'ascii');
    for (const element of run.children) {
      const isShown = !isHidden && this.#fields.every((field) => field.inResult);
      if (isShown || /^(?:fldChar|instrText|commentReference)$/.test(element.name))
        this.#visit([element], format, font);
    }
  }

  #fieldPart(element: XmlElement): void {
    const field = this.#fields.at(-1);
    const type = attributeOf(element, 'fldCharType');
    if (type === 'begin') {
      this.#add({ text: formField(child(element, 'ffData')) });
      this.#fields.push({ instruction: '', inResult: false });
    } else if (type === 'end') this.#fields.pop();
    else if (field && type === 'separate') field.inResult = true;
    else if (field) field.instruction += element.text;
  }
}
