/** Orders by code point, which is the order of the UTF-8 bytes. `<` orders by UTF-16 unit, which differs. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
  }
  return a.length - b.length;
}

/** Whether `name` can be one step of a path in a build. */
export const isEntryName = (name: string): boolean =>
  name !== '' && name !== '.' && name !== '..' && !name.includes('/') && !name.includes('\0');

export const joinPath = (folder: string, name: string): string => (folder === '' ? name : `${folder}/${name}`);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** A path as someone typed it, in the form that a build uses. The root is the empty string. */
export const normalisePath = (path: string): string =>
  path
    .normalize('NFC')
    .split('/')
    .filter((step) => step !== '' && step !== '.')
    .join('/');

/** Whether `path` is `folder` or lies under it. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`);
