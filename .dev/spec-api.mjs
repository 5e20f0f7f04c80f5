// What is generated from the contracts of REST and MCP, as text by path.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { jsonSchemaOf } from '../runtime/api/json-schema.ts';
import { OPERATIONS } from '../runtime/api/operations.ts';
import { listTools } from '../runtime/mcp/server.ts';
import { openApiDocument } from '../runtime/rest/openapi.ts';
import { sdkTypes } from './sdk-types.mjs';

const SDK_TYPES = 'runtime/sdk/types.ts';
const DIALECT = 'https://json-schema.org/draft/2020-12/schema';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

function formatted(path, input) {
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  const options = { input, encoding: 'utf8', cwd: join(import.meta.dirname, '..') };
  return execFileSync(process.execPath, [biome, 'format', `--stdin-file-path=${path}`], options);
}

export function apiFiles() {
  const schemas = Object.entries(OPERATIONS).flatMap(([name, { input, output }]) =>
    Object.entries({ request: input, result: output }).map(([side, schema]) => [
      `spec/api/schemas/${name}.${side}.json`,
      json({ $schema: DIALECT, ...jsonSchemaOf(schema) }),
    ]),
  );
  return {
    'spec/api/openapi.json': json(openApiDocument()),
    'spec/api/mcp-tools.json': json(listTools()),
    ...Object.fromEntries(schemas),
    [SDK_TYPES]: formatted(SDK_TYPES, sdkTypes()),
  };
}
