import fs from 'node:fs';
import { extname, join } from 'node:path';
import type { Hono } from 'hono';
import { LoreError } from '../../../objects/errors.ts';
import { ifPresent } from '../../../objects/store/disk.ts';

const IS_BUNDLED = extname(import.meta.filename) === '.js';
const FOLDER = join(import.meta.dirname, IS_BUNDLED ? '.' : '../../../dist', 'studio');

const PAGES = ['/', '/sources/*', '/playground', '/versions/*', '/tables/*', '/diagnostics'];

const MEDIA_TYPES = new Map([
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.woff2', 'font/woff2'],
]);

/** Nothing inline, nothing from elsewhere, no string ever parsed as HTML, and no frame around it. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const GUARDS = {
  'content-security-policy': POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
};

function page(): Response {
  const html = ifPresent(() => fs.readFileSync(join(FOLDER, 'index.html')));
  if (!html) throw new LoreError('LORE_E_NOT_FOUND', "Studio's files are missing.", 'Run `npm run build`.');
  return new Response(html, {
    headers: { ...GUARDS, 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' },
  });
}

export function serveAssets(app: Hono): void {
  for (const pattern of PAGES) app.get(pattern, page);
  app.get('/studio/assets/:name', (context) => {
    const name = context.req.param('name');
    const type = /^[\w-]+\.\w+$/.test(name) && MEDIA_TYPES.get(extname(name));
    const content = type && ifPresent(() => fs.readFileSync(join(FOLDER, 'assets', name)));
    if (!content) return context.notFound();
    // Each name holds a hash of the content.
    return new Response(content, {
      headers: { ...GUARDS, 'content-type': type, 'cache-control': 'max-age=31536000, immutable' },
    });
  });
}
