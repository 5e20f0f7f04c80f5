#!/usr/bin/env node
// Nothing else is imported statically, so that an old Node gets one clear line and no failure inside a dependency.
import { unsupportedNode } from './shell/node-version.ts';

const refusal = unsupportedNode(process.versions.node);
if (refusal) {
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: refusal }));
  else console.error(`${refusal.message} ${refusal.remediation}`);
  process.exitCode = 3;
} else {
  process.getBuiltinModule('node:module').enableCompileCache();
  import('./shell/main.ts').then(({ main }) => main());
}
