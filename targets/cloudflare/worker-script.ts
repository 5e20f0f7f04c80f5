import fs from 'node:fs';
import { LoreError } from '../../objects/errors.ts';

/** The bundled Worker. It lies beside this module in the package, and in `dist/` when running from source. */
export function workerScript(): string {
  const path = ['./worker.js', '../../dist/worker.js']
    .map((name) => new URL(name, import.meta.url))
    .find(fs.existsSync);
  if (path) return fs.readFileSync(path, 'utf8');
  throw new LoreError(
    'LORE_E_ENVIRONMENT',
    'The bundled Worker is missing.',
    'Run `npm run build`, or install Lorepack again.',
  );
}
