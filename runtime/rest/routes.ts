/** A `{field}` in a path is that field of the request. The other fields go in the query or, for POST, in the body. */
export const ROUTES = {
  describeBuild: { operation: 'describeBuild', method: 'GET', path: '/v1/build' },
  listBuilds: { operation: 'listBuilds', method: 'GET', path: '/v1/builds' },
  search: { operation: 'search', method: 'POST', path: '/v1/search' },
  contextForTask: { operation: 'contextForTask', method: 'POST', path: '/v1/context' },
  listSources: { operation: 'listSources', method: 'GET', path: '/v1/sources' },
  readSource: { operation: 'readSource', method: 'GET', path: '/v1/sources/{path}' },
  browse: { operation: 'browse', method: 'GET', path: '/v1/browse' },
  listTables: { operation: 'listTables', method: 'GET', path: '/v1/tables' },
  describeTable: { operation: 'describeTable', method: 'GET', path: '/v1/tables/{table}' },
  queryNamedTable: { operation: 'queryTable', method: 'POST', path: '/v1/tables/{table}/query' },
  queryTable: { operation: 'queryTable', method: 'POST', path: '/v1/query' },
  diff: { operation: 'diff', method: 'GET', path: '/v1/diff' },
} as const;

export type Route = (typeof ROUTES)[keyof typeof ROUTES];

export const PATH_FIELD = /\{(\w+)\}/;
