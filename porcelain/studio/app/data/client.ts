import { isErrorCode, LoreError } from '../../../../objects/errors.ts';
import { createClient } from '../../../../runtime/sdk/sdk.ts';
import type { CallName, DownloadName, RequestOf, Results } from '../../protocol.ts';

/** The public API, as any program would call it. */
export const sdk = createClient({ url: location.origin });

const unreachable = (cause: unknown) =>
  new LoreError('LORE_E_REMOTE', 'The server does not answer.', 'Check that `lore dev` is running.', { cause });

async function post<Name extends CallName>(name: Name, request: RequestOf<Name>): Promise<Response> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(request) };
  const response = await fetch(`/studio/api/${name}`, init).catch((cause) => Promise.reject(unreachable(cause)));
  if (response.ok) return response;
  const { error } = await response.json().catch((cause) => Promise.reject(unreachable(cause)));
  throw new LoreError(isErrorCode(error.code) ? error.code : 'LORE_E_REMOTE', error.message, error.remediation);
}

export const call = async <Name extends keyof Results>(name: Name, request: RequestOf<Name>): Promise<Results[Name]> =>
  (await post(name, request)).json();

export function saveFile(fileName: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function download<Name extends DownloadName>(name: Name, request: RequestOf<Name>, fileName: string) {
  saveFile(fileName, await (await post(name, request)).blob());
}

/** Every item of a list that the API gives in windows. */
export async function everyItem<Reply extends { nextOffset?: number }, Item>(
  ask: (offset: number) => Promise<Reply>,
  itemsOf: (reply: Reply) => Item[],
): Promise<Item[]> {
  const windows: Item[][] = [];
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const reply: Reply = await ask(offset);
    windows.push(itemsOf(reply));
    offset = reply.nextOffset;
  }
  return windows.flat();
}
