import { onTestFinished } from 'vitest';
import { standIn } from '../../../targets/cloudflare/local-mode/stand-in.ts';
import { listen } from '../../../targets/local/http-server.ts';

export async function serve(fetch) {
  const { port, close } = await listen(fetch, { hostname: '127.0.0.1', port: 0, orNext: false });
  onTestFinished(close);
  return `http://127.0.0.1:${port}`;
}

/** An account on loopback, for the real command. Give `url` to `target add`, so that nothing asks workers.dev. */
export async function loopbackAccount(platform) {
  const api = standIn({ platform, token: 'api-token' });
  const account = { platform, intercept: (request, send) => send(request) };
  const apiUrl = await serve((request) => account.intercept(request, api.fetch));
  const url = 'd1' in platform ? await serve(platform.fetch) : platform.url;
  return Object.assign(account, { url, env: { CLOUDFLARE_API_BASE_URL: apiUrl, CLOUDFLARE_API_TOKEN: 'api-token' } });
}
