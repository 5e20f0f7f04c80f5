import { join } from 'node:path';
import type { Handler } from 'hono';
import { streamSSE } from 'hono/streaming';
import { SUITE_FILE } from '../../../plumbing/context-tests/suite.ts';
import type { DevSession } from '../../serving/dev-session.ts';
import type { LiveState } from '../protocol.ts';
import { stampOf } from './file-stamp.ts';

/** For what the session does not announce: tags, builds that stay inactive, and edits to the tests. */
const POLL_MS = 500;
const RECONNECT_MS = 1000;

function generationOf({ repository }: DevSession): number {
  try {
    return repository.store.refs().generation;
  } catch {
    // The next call reports the damage.
    return 0;
  }
}

/** Server-sent events, each the whole state, so that a page which missed some loses nothing. */
export function liveEvents(session: DevSession, stopping: AbortSignal): Handler {
  const { root } = session.repository;
  let dirtyPasses = 0;
  session.builder.on('report', ({ sourceState }) => {
    if (sourceState === 'dirty') dirtyPasses++;
  });
  const stateNow = (): LiveState => ({
    ...session.state,
    root,
    generation: generationOf(session),
    dirtyPasses,
    suiteStamp: stampOf(join(root, SUITE_FILE)),
  });

  return (context) =>
    streamSSE(context, async (stream) => {
      let sent = '';
      const sendIfChanged = () => {
        const data = JSON.stringify(stateNow());
        if (data !== sent) void stream.writeSSE({ data, retry: RECONNECT_MS });
        sent = data;
      };
      const { promise: ended, resolve } = Promise.withResolvers<void>();
      const end = () => resolve();
      stream.onAbort(end);
      stopping.addEventListener('abort', end);
      const unsubscribe = session.subscribe(sendIfChanged);
      const timer = setInterval(sendIfChanged, POLL_MS).unref();
      sendIfChanged();
      await ended;
      clearInterval(timer);
      unsubscribe();
      stopping.removeEventListener('abort', end);
    });
}
