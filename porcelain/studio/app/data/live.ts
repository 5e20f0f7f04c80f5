import { createContext, use, useEffect, useState } from 'react';
import type { LiveState } from '../../protocol.ts';
import { queryClient } from './queries.ts';

/** Pages are shown only once there is a build. */
export type Live = LiveState & { buildId: string };

export const LiveContext = createContext<Live | undefined>(undefined);

export function useLive(): Live {
  const live = use(LiveContext);
  if (!live) throw new Error('A page is outside the shell.');
  return live;
}

/** Follows the server's state. A hidden tab lets go, since a browser keeps only six connections to one server. */
export function useServerEvents(): { state: LiveState | undefined; isLost: boolean } {
  const [state, setState] = useState<LiveState>();
  const [isLost, setLost] = useState(false);

  useEffect(() => {
    let source: EventSource | undefined;
    let wasLost = false;
    function follow() {
      source?.close();
      if (document.hidden) return;
      source = new EventSource('/studio/events');
      source.onmessage = ({ data }) => {
        // What failed meanwhile is asked again, and another project may have taken the port.
        if (wasLost) void queryClient.invalidateQueries();
        wasLost = false;
        setState(JSON.parse(data));
        setLost(false);
      };
      source.onerror = () => {
        wasLost = true;
        setLost(true);
      };
    }
    follow();
    document.addEventListener('visibilitychange', follow);
    return () => {
      source?.close();
      document.removeEventListener('visibilitychange', follow);
    };
  }, []);

  return { state, isLost };
}
