import manifest from '../../../package.json' with { type: 'json' };
import type { Parser } from './parser.ts';

/** A kind of file, and how to read it. */
export interface Format {
  /** The parser's name in artifacts and in `lore.lock`. */
  name: string;
  /** Raise it with any change to what the parser makes of some file. */
  revision: number;
  /** The packages whose pinned versions shape the output too. */
  libraries: (keyof typeof manifest.devDependencies)[];
  mediaType: string;
  /** In lower case, without the dot. */
  extensions: string[];
  /** The keys of a rule's `read` options that the parser takes. */
  options: string[];
  /** Always parse on a worker thread, under the limits on time and memory. */
  isolated?: boolean;
  load(): Promise<Parser>;
}

/** The revision and each library's version, as in `1 markdown-it@15.0.3`. */
export const versionOf = (format: Format): string =>
  [format.revision, ...format.libraries.map((name) => `${name}@${manifest.devDependencies[name]}`)].join(' ');

/** What every parser that calls `decodeText` depends on. */
export const DECODERS = ['chardet', 'iconv-lite'] as const;
