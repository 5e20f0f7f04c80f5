// Writes every generated file. With --check it writes nothing, and fails if one is stale.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { referenceFiles } from './command-reference.mjs';
import { apiFiles } from './spec-api.mjs';
import { formatFiles } from './spec-formats.mjs';

const files = { ...(await formatFiles()), ...(await apiFiles()), ...(await referenceFiles()) };
for (const [path, text] of Object.entries(files)) {
  const absolute = join(import.meta.dirname, '..', path);
  if (fs.existsSync(absolute) && fs.readFileSync(absolute, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} is stale. Run \`npm run spec\`.`);
    process.exitCode = 1;
  } else {
    fs.mkdirSync(dirname(absolute), { recursive: true });
    fs.writeFileSync(absolute, text);
  }
}
