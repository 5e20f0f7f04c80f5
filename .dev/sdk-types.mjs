// Writes the SDK's types from the JSON Schemas of the operations, so that its declarations need no dependency.
import { jsonSchemaOf } from '../runtime/api/json-schema.ts';
import { OPERATIONS } from '../runtime/api/operations.ts';
import { locatorSchema } from '../runtime/contracts/common.ts';
import { filtersSchema } from '../runtime/contracts/search.ts';

const SHARED = { Locator: jsonSchemaOf(locatorSchema), Filters: jsonSchemaOf(filtersSchema) };
const PRIMITIVES = { string: 'string', number: 'number', integer: 'number', boolean: 'boolean', null: 'null' };

const comment = (text) => (text ? `/** ${text.replaceAll('*/', '*\\/')} */\n` : '');
const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

function fieldsOf({ properties, required = [] }) {
  const fields = Object.entries(properties).map(
    ([name, field]) => `${comment(field.description)}${name}${required.includes(name) ? '' : '?'}: ${typeOf(field)};`,
  );
  return `{\n${fields.join('\n')}\n}`;
}

function objectType(schema) {
  if (!schema.properties) {
    const value = typeOf(schema.additionalProperties ?? {});
    const keys = schema.propertyNames?.enum;
    return keys ? `Partial<Record<${typeOf({ enum: keys })}, ${value}>>` : `Record<string, ${value}>`;
  }
  const isSame = (name) => JSON.stringify(SHARED[name].properties) === JSON.stringify(schema.properties);
  return Object.keys(SHARED).find(isSame) ?? fieldsOf(schema);
}

function typeOf(schema) {
  const choices = schema.anyOf ?? schema.oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ type })));
  if (choices) return choices.map(typeOf).join(' | ');
  if ('const' in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.type === 'array') return `(${typeOf(schema.items ?? {})})[]`;
  return schema.type === 'object' ? objectType(schema) : (PRIMITIVES[schema.type] ?? 'unknown');
}

export function sdkTypes() {
  const types = Object.entries(SHARED);
  const methods = Object.entries(OPERATIONS).map(([name, { summary, input, output }]) => {
    const [request, result] = [`${capitalised(name)}Request`, `${capitalised(name)}Result`];
    types.push([request, jsonSchemaOf(input)], [result, jsonSchemaOf(output)]);
    const isOptional = !jsonSchemaOf(input).required?.length;
    return `${comment(summary)}${name}(request${isOptional ? '?' : ''}: ${request}): Promise<${result}>;`;
  });
  return [
    '// Generated from runtime/contracts by `npm run spec`. Do not edit.',
    `${comment('What a build answers, over HTTP or in process.')}export interface LoreApi {\n${methods.join('\n')}\n}`,
    ...types.map(([name, schema]) => `export interface ${name} ${fieldsOf(schema)}`),
  ].join('\n\n');
}
