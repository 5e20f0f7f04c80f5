/** A `{field}` in a path is that field of the request. The other fields go in the query or, for POST, in the body. */
export const ROUTES = [
  { operation: 'describeBuild', method: 'GET', path: '/v1/build' },
  { operation: 'listBuilds', method: 'GET', path: '/v1/builds' },
  { operation: 'search', method: 'POST', path: '/v1/search' },
  { operation: 'contextForTask', method: 'POST', path: '/v1/context' },
  { operation: 'listSources', method: 'GET', path: '/v1/sources' },
  { operation: 'readSource', method: 'GET', path: '/v1/sources/{path}' },
  { operation: 'browse', method: 'GET', path: '/v1/browse' },
] as const;

export type Route = (typeof ROUTES)[number];

export const PATH_FIELD = /\{(\w+)\}/;
