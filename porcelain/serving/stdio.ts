import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage, McpServerFactory } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { untilAborted } from './messages.ts';

/** A script that pipes requests in ends its input at once, and still wants the answers. */
const LAST_ANSWERS_MS = 10_000;
const POLL_MS = 10;

class CountingTransport extends StdioServerTransport {
  readonly unanswered = new Set<unknown>();

  override async start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      if ('method' in message && message.method === 'notifications/cancelled') {
        this.unanswered.delete(message.params?.requestId);
      } else if ('method' in message && 'id' in message && message.method !== 'subscriptions/listen') {
        this.unanswered.add(message.id);
      }
      deliver?.(message);
    };
    return super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!('method' in message)) this.unanswered.delete(message.id);
  }
}

/** Serves until `signal` aborts, or the input ends and what it asked is answered. */
export async function serveOverStdio(factory: McpServerFactory, signal: AbortSignal): Promise<void> {
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new CountingTransport(input);
  const server = serveStdio(factory, { transport });
  await new Promise((stop) => {
    process.stdin.once('end', stop).once('close', stop);
    // The transport stops reading when it gives up, as it does on an oversized message.
    input.once('pause', stop);
    untilAborted(signal).then(stop);
  });
  const deadline = performance.now() + LAST_ANSWERS_MS;
  do await sleep(POLL_MS);
  while (transport.unanswered.size > 0 && !signal.aborted && performance.now() < deadline);
  await server.close();
}
