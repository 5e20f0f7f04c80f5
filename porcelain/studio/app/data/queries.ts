import { keepPreviousData, QueryClient, queryOptions, useQuery } from '@tanstack/react-query';
import type { RequestOf, Results } from '../../protocol.ts';
import { call, everyItem, sdk } from './client.ts';

/**
 * A build never changes, and each key names its build, so nothing goes stale: an activation changes the keys.
 * The server is on this machine, so being offline stops nothing.
 */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, retry: false, networkMode: 'always', placeholderData: keepPreviousData },
    mutations: { networkMode: 'always' },
  },
});

/** `stamps` are whatever else the answer depends on. */
export const callQuery = <Name extends keyof Results>(name: Name, request: RequestOf<Name>, ...stamps: unknown[]) =>
  queryOptions({ queryKey: [name, request, ...stamps], queryFn: (): Promise<Results[Name]> => call(name, request) });

export const useCall = <Name extends keyof Results>(name: Name, request: RequestOf<Name>, ...stamps: unknown[]) =>
  useQuery(callQuery(name, request, ...stamps));

export const useDescription = (build: string) =>
  useQuery({ queryKey: ['description', build], queryFn: () => sdk.describeBuild({ build }) });

export const useSources = (build: string) =>
  useQuery({
    queryKey: ['sources', build],
    queryFn: () =>
      everyItem(
        (offset) => sdk.listSources({ build, offset }),
        ({ sources }) => sources,
      ),
  });

export const useTables = (build: string) =>
  useQuery({
    queryKey: ['tables', build],
    queryFn: () =>
      everyItem(
        (offset) => sdk.listTables({ build, offset }),
        ({ tables }) => tables,
      ),
  });
