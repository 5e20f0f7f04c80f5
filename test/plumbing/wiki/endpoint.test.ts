import { expect, test } from 'vitest';
import { Endpoint } from '../../../plumbing/wiki/model/endpoint.ts';
import { operationPrompt } from '../../../plumbing/wiki/model/prompts.ts';
import { ask, operationsSchema } from '../../../plumbing/wiki/model/replies.ts';
import { completion, create, Raw, scriptedModel } from '../../support/scripted-model.ts';

const PASSAGE = { id: 'a'.repeat(64), headingPath: [], text: 'Text.' };
const GOOD = [create({ passages: ['a'.repeat(12)] }, 'Title', 'Line.')];
const AT_ONCE = { 'retry-after-ms': '1' };

/** Asks a server that gives `replies` in turn, and then the last one for ever. */
async function asking(replies, settings = {}) {
  const model = await scriptedModel();
  model.operations = () => replies[Math.min(model.requests.length, replies.length) - 1];
  const notes = [];
  const url = new URL(`${model.endpoint}/chat/completions`);
  const current = { url, model: 'm', replyTokens: 99, timeoutSeconds: 20, key: 'sk-secret', ...settings };
  const endpoint = new Endpoint(current, {
    note(text) {
      notes.push(text);
      // A short time-out is for the first attempt alone, so that a busy machine cannot fail the next.
      current.timeoutSeconds = 20;
    },
  });
  const question = {
    name: 'operations',
    messages: operationPrompt('a.md', [PASSAGE], [], []),
    schema: operationsSchema(['a'.repeat(12)], ['shown']),
    accept: (reply) => reply.operations,
  };
  const result = await ask(endpoint, question).catch((error) => error);
  return { result, notes, requests: model.requests };
}

test('asks for strict output that admits only what was shown', async () => {
  const { result, requests } = await asking([GOOD]);
  const [{ headers, body }] = requests;
  expect(result).toEqual(GOOD);
  expect(headers.authorization).toBe('Bearer sk-secret');
  expect(body).toMatchObject({
    model: 'm',
    max_tokens: 99,
    response_format: { type: 'json_schema', json_schema: { strict: true } },
  });
  const { anyOf } = body.response_format.json_schema.schema.properties.operations.items;
  expect(anyOf).toHaveLength(8);
  for (const branch of anyOf)
    expect([branch.required, branch.additionalProperties]).toEqual([Object.keys(branch.properties), false]);
  expect([anyOf[1].properties.article.enum, anyOf[1].properties.sources.items.enum]).toEqual([
    ['shown'],
    ['a'.repeat(12)],
  ]);
});

test.each([
  ['is cut off', completion(JSON.stringify({ operations: [] }), 'length'), 'cut off'],
  ['is not JSON', completion('Sure! {"operations": ['), 'not JSON'],
  ['is empty', completion(null), 'not JSON'],
  ['is no completion', new Raw(200, '<html>'), 'not a chat completion'],
  ['is a refusal', new Raw(200, { choices: [{ message: { content: null, refusal: 'No' } }] }), 'declined: No'],
  ['has an unknown operation', [{ op: 'run', command: 'x' }], 'operations.0.op'],
  ['names a file', [{ ...GOOD[0], path: '../x.md' }], '"path"'],
  ['cites what it was not shown', [create({ passages: ['b'.repeat(12)] }, 'T', 'L')], 'sources.0'],
  ['cites nothing', [create({ passages: [] }, 'T', 'L')], 'sources'],
  ['edits what it was not shown', [{ op: 'soft-delete', article: '../README' }], 'operations.0.article'],
])('a reply that %s is retried once, with the reason', async (_, bad, reason) => {
  const mended = await asking([bad, GOOD]);
  expect(mended.result).toEqual(GOOD);
  expect(mended.requests[1].prompt).toContain(reason);
  const hopeless = await asking([bad]);
  expect([hopeless.requests.length, hopeless.result.message]).toEqual([2, expect.stringContaining(reason)]);
});

test('reads a list that follows thoughts and stands in a fence', async () => {
  const { result } = await asking([completion(`<think>hm</think>\n\`\`\`json\n${JSON.stringify(GOOD)}\n\`\`\``)]);
  expect(result).toEqual(GOOD);
});

test.each([408, 409, 429, 500, 503])('%i is tried four times', async (status) => {
  const busy = new Raw(status, { error: { message: 'Busy' } }, AT_ONCE);
  expect((await asking([busy, busy, busy, GOOD])).result).toEqual(GOOD);
  const { result, requests } = await asking([busy]);
  expect([requests.length, result.isOutage, result.message]).toEqual([
    4,
    true,
    expect.stringContaining(`${status}: Busy`),
  ]);
});

test('waits as long as Retry-After says, and tries again after a time-out', async () => {
  const limited = await asking([new Raw(429, '', { 'retry-after': '0' }), GOOD]);
  expect(limited.notes).toEqual([expect.stringContaining('Trying again in 0 s')]);
  const { result, notes } = await asking([new Promise(() => {}), GOOD], { timeoutSeconds: 0.5 });
  expect([result, notes[0]]).toEqual([GOOD, expect.stringContaining('no answer within 0.5 s')]);
});

test.each([
  [new Raw(401, { error: { message: 'Wrong key sk-secret' } }), 'LORE_WIKI_API_KEY'],
  [new Raw(404, { error: 'no such model' }), 'wiki.model'],
  [new Raw(307, '', { location: '/elsewhere' }), 'wiki.endpoint'],
  [new Raw(429, { error: { message: 'Pay', code: 'insufficient_quota' } }), 'Add credit'],
  [new Raw(429, '', { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }), 'Try again then'],
])('%j ends the run at once', async (answer, step) => {
  const { result, requests } = await asking([answer]);
  expect([requests.length, result.code, result.remediation]).toEqual([
    1,
    'LORE_E_REMOTE',
    expect.stringContaining(step),
  ]);
  expect(result.message).not.toContain('sk-secret');
});

test('gives up the parameters that a server refuses, and only the request for any other 400', async () => {
  const refusals = [
    "Use 'max_completion_tokens' instead",
    "'temperature' does not support 0",
    'response_format is unavailable',
  ];
  const { result, requests } = await asking([...refusals.map((message) => new Raw(400, { error: { message } })), GOOD]);
  expect([result, Object.keys(requests[3].body)]).toEqual([
    GOOD,
    ['model', 'messages', 'stream', 'max_completion_tokens'],
  ]);
  const tooLong = await asking([new Raw(400, { error: { message: 'Context exceeded' } })]);
  expect([tooLong.requests.length, tooLong.result.isOutage]).toEqual([1, false]);
});
