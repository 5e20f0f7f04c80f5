import { requestFromQuery } from '../api/from-query.ts';
import type { ServedBuilds } from '../api/served-builds.ts';
import { percentDecoded } from '../percent-decoded.ts';
import { diff } from './diff-tool.ts';
import { buildInfo, listSources, readSource } from './document-tools.ts';
import { listTables } from './table-tools.ts';
import type { Tool } from './tool.ts';

/** A tool's answer under a URI. Its query string takes the tool's other fields, such as `cursor`. */
interface Resource {
  uri: string;
  name: string;
  description: string;
  mimeType: string;
  tool: Tool;
  /** For a template: the fields of the request that its variables fill, in order. */
  fields?: string[];
}

const JSON_TYPE = 'application/json';

const ALL: Resource[] = [
  {
    uri: 'lore://project/build',
    name: 'build',
    description: 'The active build: its counts, freshness and warnings.',
    mimeType: JSON_TYPE,
    tool: buildInfo,
  },
  {
    uri: 'lore://project/sources',
    name: 'sources',
    description: listSources.description,
    mimeType: JSON_TYPE,
    tool: listSources,
  },
  {
    uri: 'lore://project/tables',
    name: 'tables',
    description: 'Every table of the active build, with its columns.',
    mimeType: JSON_TYPE,
    tool: listTables,
  },
  {
    uri: 'lore://source/{artifactId}',
    name: 'source',
    description: 'The text of a source, by its path.',
    mimeType: 'text/markdown',
    tool: readSource,
    fields: ['path'],
  },
  {
    uri: 'lore://build/{buildId}/diff/{otherBuildId}',
    name: 'diff',
    description: 'What changed from the first build to the second.',
    mimeType: JSON_TYPE,
    tool: diff,
    fields: ['from', 'build'],
  },
];

const listed = ({ name, description, mimeType }: Resource) => ({ name, description, mimeType });

export const RESOURCES = ALL.filter(({ fields }) => !fields).map((one) => ({ uri: one.uri, ...listed(one) }));
export const TEMPLATES = ALL.filter(({ fields }) => fields).map((one) => ({ uriTemplate: one.uri, ...listed(one) }));

/** Gives nothing for a URI that names no resource. */
export async function readResource(builds: ServedBuilds, uri: string) {
  const [address = '', ...query] = uri.split('?');
  for (const { uri: template, mimeType, tool, fields = [] } of ALL) {
    const values = new RegExp(`^${template.replace(/\{\w+\}/g, '(.+)')}$`).exec(address)?.slice(1);
    if (!values) continue;
    const { text } = await tool.call(builds, {
      ...requestFromQuery(tool.input, new URLSearchParams(query.join('?'))),
      ...Object.fromEntries(values.map((value, at) => [fields[at], percentDecoded(value)])),
    });
    return { uri, mimeType, text };
  }
  return undefined;
}
