import * as colours from 'kleur/colors';
import type { Style } from '../../plumbing/command/context.ts';
import type { Environment } from '../../plumbing/environment.ts';
import type { Output } from './output.ts';

// Colour is decided for each stream, so the library must not decide for the process.
colours.$.enabled = true;

const plain = (text: string): string => text;
const PLAIN: Style = { bold: plain, dim: plain, red: plain, green: plain, yellow: plain, cyan: plain };

/** Every control character but tabs, line ends and the colours of `Style`. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const CONTROLS = /\x1b(?!\[(?:1|2|22|3[12369])m)|[\0-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]/g;

export function styleFor(stream: Output, env: Environment, isRefused: boolean): Style {
  if (isRefused || env.NO_COLOR || env.FORCE_COLOR === '0' || env.FORCE_COLOR === 'false') return PLAIN;
  return env.FORCE_COLOR || (stream.isTTY && env.TERM !== 'dumb') ? colours : PLAIN;
}

/** Source text must not drive a terminal. A pipe or a file gets the text exactly. */
export const safeFor = (stream: Output, text: string): string =>
  stream.isTTY ? text.replace(CONTROLS, '\ufffd') : text;
