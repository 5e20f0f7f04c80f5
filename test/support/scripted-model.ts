import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { MINIMAL_CONFIG, projectWith } from './cli.ts';

/** A whole HTTP answer, in place of a model's reply. */
export class Raw {
  constructor(status, body, headers = {}) {
    Object.assign(this, { status, body: typeof body === 'string' ? body : JSON.stringify(body), headers });
  }
}

export const completion = (content, finish_reason = 'stop') =>
  new Raw(200, { choices: [{ finish_reason, message: { role: 'assistant', content } }] });

/**
 * An OpenAI-compatible server on loopback. `model.concepts` and `model.operations` take a request and give the list
 * for its reply, or a `Raw`, or a promise of either.
 */
export async function scriptedModel() {
  const model = { requests: [], concepts: () => [], operations: () => [] };
  const server = createServer(async (incoming, response) => {
    const body = JSON.parse(Buffer.concat(await incoming.toArray()).toString());
    const [{ content: instructions }, { content: prompt }] = body.messages;
    const kind = instructions.includes('{"operations"') ? 'operations' : 'concepts';
    const passages = [...prompt.matchAll(/^Passage (\w+)/gm)].map(([, id]) => id);
    const source = JSON.parse(/^Source (.*)/.exec(prompt)[1]);
    const request = { url: incoming.url, headers: incoming.headers, body, kind, prompt, passages, source };
    model.requests.push(request);
    const reply = await model[kind](request);
    const raw = reply instanceof Raw ? reply : completion(JSON.stringify({ [kind]: reply }));
    response.writeHead(raw.status, raw.headers).end(raw.body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return Object.assign(model, { stop, endpoint: `http://127.0.0.1:${server.address().port}/v1` });
}

export const cite = (request, confidence = 'extracted') => ({ sources: request.passages.slice(0, 1), confidence });

export const create = (request, title, ...texts) => ({
  op: 'create',
  title,
  tags: [],
  lines: texts.map((content) => ({ content, ...cite(request) })),
});

export const concept = (name) => ({ name, description: `About ${name}.`, confidence: 'extracted' });

/** A project whose wiki is written by a scripted model. `wiki` runs `lore wiki … --json` without blocking the server. */
export async function wikiProject(files, settings = {}) {
  const model = await scriptedModel();
  const config = JSON.stringify({ endpoint: model.endpoint, model: 'scripted', ...settings });
  const project = projectWith({ 'lore.yaml': `${MINIMAL_CONFIG}wiki: ${config}\n`, ...files });
  async function wiki(...args) {
    const { status, stdout, stderr } = await project.start(['wiki', ...args, '--json']).ended;
    return { status, stderr, ...JSON.parse(stdout) };
  }
  return { ...project, model, wiki };
}
