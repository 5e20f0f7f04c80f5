import fs from 'node:fs';

/** Changes when the file does. */
export function stampOf(path: string): string {
  try {
    const { size, ctimeMs } = fs.statSync(path);
    return `${size}:${ctimeMs}`;
  } catch {
    return '';
  }
}
