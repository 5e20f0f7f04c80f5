import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { UnreadableFile } from '../parser.ts';

export type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';

type Library = typeof import('pdfjs-dist/legacy/build/pdf.mjs');

export interface OpenPdf {
  document: PDFDocumentProxy;
  operators: Library['OPS'];
  /** Whether the library has passed over damaged content since this was last called. */
  takeDamage(): boolean;
  /** Takes an error from reading a page. `takeDamage` throws if it was the machine's fault and not the file's. */
  noteFault(error: unknown): undefined;
}

/** pdf.js recovers from damage with no sign but these words on the console. */
const DAMAGE =
  /ignoring (?:errors|XObject)|Invalid (?:\w+ )?stream|Unknown command|Skipping command|Unterminated|ErrorFont|loadFont - (?:pre|translate)|Font ".*" is not available/i;

/** The bundle carries the CMaps beside it. From source, they are in the package. */
function cmapFolder(): URL {
  const bundled = new URL('./cmaps/', import.meta.url);
  return existsSync(bundled) ? bundled : new URL('./cmaps/', import.meta.resolve('pdfjs-dist/package.json'));
}

async function loadLibrary(): Promise<Library> {
  // With the worker's module loaded, pdf.js runs on this thread and looks for no script of its own.
  await import('pdfjs-dist/legacy/build/pdf.worker.mjs');
  return import('pdfjs-dist/legacy/build/pdf.mjs');
}

function unreadable(error: unknown, bytes: Uint8Array): UnreadableFile {
  const { name = '', message = '' } = error instanceof Error ? error : {};
  if (name === 'PasswordException') return new UnreadableFile('encrypted', 'it is locked with a password');
  if (/encryption/i.test(message))
    return new UnreadableFile('encrypted', 'it is encrypted with a certificate or a plug-in');
  const isPdf = Buffer.from(bytes.subarray(0, 1024)).includes('%PDF-');
  return new UnreadableFile('broken', isPdf ? 'its PDF structure is cut short or damaged' : 'it is not a PDF file');
}

async function open<T>(bytes: Uint8Array, read: (pdf: OpenPdf) => Promise<T>): Promise<T> {
  let damaged = false;
  let machineFault: unknown;
  class Resources {
    /** Only CMaps bear on text. Standard fonts and image decoders are for drawing. */
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      if (kind !== 'cMapUrl') throw new Error('Not needed for text.');
      try {
        return new Uint8Array(await readFile(new URL(filename, cmapFolder())));
      } catch (error) {
        machineFault = error;
        throw error;
      }
    }
  }

  const noteFault = (fault: unknown): undefined => {
    damaged ||= DAMAGE.test(String(fault));
    if (/allocation failed/.test(String(fault))) machineFault = new RangeError('Memory ran out.');
  };
  const { warn } = console;
  console.warn = noteFault;
  // pdf.js fetches objects ahead of need, and nothing awaits the damaged ones.
  process.on('unhandledRejection', noteFault);
  try {
    const { getDocument, OPS, VerbosityLevel } = await loadLibrary();
    const task = getDocument({
      data: new Uint8Array(bytes),
      verbosity: VerbosityLevel.WARNINGS,
      BinaryDataFactory: Resources,
      useSystemFonts: false,
      fontExtraProperties: true,
      useWasm: false,
      maxImageSize: 0,
    });
    try {
      const document = await task.promise.catch((error) => Promise.reject(unreadable(error, bytes)));
      const takeDamage = () => {
        if (machineFault) throw machineFault;
        const found = damaged;
        damaged = false;
        return found;
      };
      return await read({ document, operators: OPS, takeDamage, noteFault });
    } finally {
      await task.destroy();
    }
  } finally {
    await setImmediate();
    process.off('unhandledRejection', noteFault);
    console.warn = warn;
  }
}

let queue: Promise<unknown> = Promise.resolve();

/** Lends `read` the open document. Files take turns, so that each one's warnings are its own. */
export function withPdf<T>(bytes: Uint8Array, read: (pdf: OpenPdf) => Promise<T>): Promise<T> {
  const result = queue.then(() => open(bytes, read));
  queue = result.catch(() => {});
  return result;
}
