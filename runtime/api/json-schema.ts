import * as z from 'zod/mini';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The schema without what tells a reader nothing: its dialect, which old clients refuse, and the bounds of a double. */
export function jsonSchemaOf(schema: z.ZodMiniType): JsonSchema {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    // The input form leaves results open, so that a client accepts the fields of a later release.
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return converted;
}
