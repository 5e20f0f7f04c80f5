import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** The package's entry points, and all that their signatures name. None of it needs a dependency's types. */
const PUBLIC = ['porcelain/lorepack.ts', 'runtime/sdk/sdk.ts', 'runtime/sdk/types.ts', 'objects/errors.ts'];

export function writeDeclarations(root, folder) {
  const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
  const flags = ['--ignoreConfig', '--declaration', '--emitDeclarationOnly', '--noCheck', '--noResolve', '--strict'];
  execFileSync(process.execPath, [tsc, ...flags, '--rootDir', '.', '--outDir', folder, ...PUBLIC], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}
