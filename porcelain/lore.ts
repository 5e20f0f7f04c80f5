#!/usr/bin/env node
// Nothing else is imported statically, so that an old Node gets one clear line and no failure inside a dependency.
import { unsupportedNode } from './shell/node-version.ts';

const refusal = unsupportedNode(process.versions.node);
if (refusal) {
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: refusal }));
  else console.error(`${refusal.message} ${refusal.remediation}`);
  process.exitCode = 3;
} else if (import.meta.filename.endsWith('.ts')) {
  import('./shell/script.ts');
} else {
  const words = process.argv.slice(2);
  const command = words.find((word, at) => /^[a-z][a-z-]*$/.test(word) && words[at - 1] !== '--cwd') ?? 'help';
  import('./shell/code-cache.ts').then(({ runBundledShell }) => runBundledShell(import.meta, command));
}
