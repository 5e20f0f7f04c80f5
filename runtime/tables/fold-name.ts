/** SQLite ignores the case of ASCII letters only, and so do the rules that name columns and sheets. */
export const foldName = (name: string): string => name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
