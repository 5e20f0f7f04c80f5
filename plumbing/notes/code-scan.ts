import { isWithin } from '../../objects/names.ts';
import { findWord, type SymbolAnchor } from '../../runtime/notes/anchors.ts';
import { CITATION_MARK, type Citation, citationsIn } from '../../runtime/notes/citations.ts';
import { normaliseText } from '../compiler/parsers/normalise-text.ts';
import { checkpoint, checkpointDue, type Task } from '../task.ts';
import type { Workspace } from './workspace.ts';

export interface CodeScan {
  citations: (Citation & { path: string })[];
  /** The files that use each symbol. */
  users: Map<SymbolAnchor, string[]>;
}

export interface ScanOptions extends Task {
  symbols?: SymbolAnchor[];
  /** Stop looking for a symbol once some file uses it. */
  firstUseOnly?: boolean;
}

const MARK = Buffer.from(CITATION_MARK);

/** Finds any of the symbols in UTF-8 read as Latin-1, which spares decoding the many files that hold none. */
function sieveFor(anchors: SymbolAnchor[]): RegExp {
  const literal = (symbol: string) =>
    Buffer.from(symbol)
      .toString('latin1')
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return new RegExp(`(?:${anchors.map(({ symbol }) => literal(symbol)).join('|')})(?!\\w)`);
}

/** Reads every file that is not a note, once. */
export async function scanCode({ code, notebook }: Workspace, options: ScanOptions = {}): Promise<CodeScan> {
  const { symbols = [], firstUseOnly } = options;
  const scan: CodeScan = { citations: [], users: new Map(symbols.map((anchor) => [anchor, []])) };
  let sought = symbols.filter(({ symbol }) => symbol !== '');
  let sieve = sieveFor(sought);
  const clearance = await code.clearance;
  const covers = (anchors: SymbolAnchor[]) => anchors.every(({ symbol }) => clearance?.words.has(symbol));
  let cleared = covers(sought) ? clearance?.paths : undefined;

  for (const path of await code.paths()) {
    if (cleared?.has(path)) continue;
    if (checkpointDue()) await checkpoint(options);
    if (notebook.schema.isNote(path)) continue;
    const bytes = await code.read(path);
    if (!bytes) continue;
    const mayUse = sought.length > 0 && sieve.test(bytes.toString('latin1'));
    if (!mayUse && !bytes.includes(MARK)) continue;

    const text = normaliseText(bytes.toString());
    for (const citation of citationsIn(path, text)) scan.citations.push({ ...citation, path });
    const used = mayUse
      ? sought.filter(({ symbol, scope }) => isWithin(path, scope) && findWord(text, symbol) >= 0)
      : [];
    for (const anchor of used) scan.users.get(anchor)?.push(path);
    if (firstUseOnly && used.length > 0) {
      sought = sought.filter((anchor) => !used.includes(anchor));
      sieve = sieveFor(sought);
      cleared = covers(sought) ? clearance?.paths : undefined;
    }
  }
  return scan;
}
