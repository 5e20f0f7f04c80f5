/** Reads the files of a remote by their paths. It cannot list them, since a static HTTP host cannot. */
export interface RemoteFiles {
  readonly location: string;
  /** Whether a file is worth keeping until a pull is done, to spare fetching it again. */
  readonly distant: boolean;
  /** Gives `undefined` for a file that is not there. Rejects for one larger than `maxBytes`. */
  read(path: string, maxBytes: number): Promise<Buffer | undefined>;
}

export const isUrl = (location: string): boolean => /^https?:\/\//i.test(location);

export async function openRemote(location: string, signal?: AbortSignal): Promise<RemoteFiles> {
  if (isUrl(location)) return new (await import('./http-host.ts')).HttpHost(location, signal);
  return new (await import('./folder.ts')).RemoteFolder(location);
}
