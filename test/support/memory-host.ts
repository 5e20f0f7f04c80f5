import { buildIdOf } from '../../objects/link.ts';
import { createApp } from '../../runtime/rest/app.ts';
import { memoryStore } from './memory-build.ts';
import { scratchSlots } from './memory-runtime.ts';

/** The app over builds in memory, each activated in turn. `fetch` reaches it without a port. */
export async function memoryApp(versions, options = {}) {
  const store = memoryStore();
  const { runtime } = scratchSlots(store.objects);
  const links = [];
  const activate = async (files) => {
    links.unshift(await store.build(files));
    return buildIdOf(links[0]);
  };
  const ids = [];
  for (const files of versions) ids.push(await activate(files));
  const host = {
    history: async () => ({
      stack: links.map(({ id }) => id),
      builds: links.map(({ id }, level) => ({
        id,
        time: '2026-01-01T00:00:00.000Z',
        tags: [`v${links.length - level}`],
      })),
    }),
    open: async (link = links[0]) => ({
      link,
      objects: store.objects,
      runtime: runtime(link),
      sourceState: 'clean',
      active: link.id === links[0].id,
      pinned: false,
    }),
  };
  const app = createApp({ host, version: '0.0.0', pastBuilds: true, loopback: true, ...options });
  const url = 'http://127.0.0.1:43110';
  const fetch = async (input, init) => app.fetch(new Request(input, init));
  async function call(path, body, headers = {}) {
    const sent =
      body === undefined ? {} : { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) };
    const response = await fetch(url + path, { ...sent, headers });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }
  return { store, host, ids, activate, url, fetch, call };
}
