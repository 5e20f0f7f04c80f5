import * as z from 'zod/mini';
import { type JsonSchema, jsonSchemaOf } from '../api/json-schema.ts';
import { OPERATIONS } from '../api/operations.ts';
import { described, sourceStateSchema } from '../contracts/common.ts';
import { PATH_FIELD, ROUTES, type Route } from './routes.ts';

const failureSchema = z.object({
  error: z.object({
    code: described(z.string(), 'Stable, such as LORE_E_NOT_FOUND.'),
    message: z.string(),
    remediation: described(z.string(), 'What to try next.'),
  }),
});

const healthSchema = z.object({
  status: z.literal('ok'),
  version: z.optional(z.string()),
  buildId: z.optional(z.string()),
  sourceState: z.optional(sourceStateSchema),
});

const LINES: JsonSchema = { type: 'string', pattern: '^\\d+(-\\d*)?$', description: 'Such as 12-30, 12 or 12-.' };

const asJson = (schema: JsonSchema) => ({ content: { 'application/json': { schema } } });

const responses = (result: z.ZodMiniType) => ({
  200: { description: 'The answer.', ...asJson(jsonSchemaOf(result)) },
  default: { $ref: '#/components/responses/Failure' },
});

function describeRoute(operationId: string, { operation, method, path }: Route) {
  const { summary, input, output } = OPERATIONS[operation];
  const inPath = PATH_FIELD.exec(path)?.[1];
  const { properties = {}, required = [] } = jsonSchemaOf(input);
  const parameters = Object.entries(properties)
    .filter(([name]) => method === 'GET' || name === inPath)
    .map(([name, schema]) => ({
      name,
      in: name === inPath ? 'path' : 'query',
      required: name === inPath || required.includes(name),
      schema: name === 'lines' ? LINES : schema,
    }));
  const body = z.strictObject(Object.fromEntries(Object.entries(input.shape).filter(([name]) => name !== inPath)));
  return {
    operationId,
    summary,
    ...(parameters.length > 0 && { parameters }),
    ...(method === 'POST' && { requestBody: { required: true, ...asJson(jsonSchemaOf(body)) } }),
    responses: responses(output),
  };
}

export function openApiDocument() {
  const health = {
    operationId: 'health',
    summary: 'Answers 200 once a build can be served. It needs no token, and without one gives only the status.',
    responses: responses(healthSchema),
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Lorepack', version: '1', license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    servers: [{ url: '/' }],
    security: [{}, { bearer: [] }],
    paths: {
      '/health': { get: health },
      ...Object.fromEntries(
        Object.entries(ROUTES).map(([id, route]) => [
          route.path,
          { [route.method.toLowerCase()]: describeRoute(id, route) },
        ]),
      ),
    },
    components: {
      responses: { Failure: { description: 'The cause and one next step.', ...asJson(jsonSchemaOf(failureSchema)) } },
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
    },
  };
}
