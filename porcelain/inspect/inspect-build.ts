import type { Build } from '../../objects/kinds/build.ts';
import { standingOf } from '../../objects/kinds/tree.ts';
import type { Objects } from '../../objects/reader.ts';
import { walkFiles } from '../../objects/tree-walk.ts';
import { columns, counted, formatBytes } from '../../plumbing/command/wording.ts';
import { titleOf } from '../../runtime/sources/find-source.ts';
import { listWarnings } from '../../runtime/warnings.ts';
import { describeCounts, describeLosses } from '../lifecycle/build-summary.ts';

/** The fields that follow the build's ID in JSON, and the lines for a person. */
export interface Inspection {
  json: object;
  human: string[];
}

async function inspectBuild(_: Objects, build: Build): Promise<Inspection> {
  const { name, format, schema, settings, parsers, capabilities, counts, tree } = build;
  return {
    json: {
      name,
      formatVersion: format,
      schemaVersion: schema,
      settings,
      parsers,
      capabilities,
      counts,
      tree: tree.id,
    },
    human: columns([
      ['Project', name],
      ['Sources', settings.sources.map((mount) => mount || '.').join(', ')],
      ['Holds', `${describeCounts(counts)}, from ${formatBytes(counts.bytes)}`],
      ['Warnings', describeLosses(counts) ?? 'none'],
      ['Capabilities', capabilities.join(', ')],
      ...(settings.semantic ? [['Model', `${settings.semantic.modelId} at ${settings.semantic.revision}`]] : []),
      ...parsers.map((parser) => ['Parser', `${parser.name} ${parser.version} (${counted(parser.files, 'file')})`]),
      ['Tree', tree.id],
    ]),
  };
}

async function inspectWarnings(objects: Objects, build: Build): Promise<Inspection> {
  const warnings = await listWarnings(objects, build);
  const lines = warnings.map(({ path, code, message }) => `${path}: ${message} (${code})`);
  return { json: { warnings }, human: lines.length > 0 ? lines : ['There are no warnings.'] };
}

async function listSources(objects: Objects, build: Build) {
  const sources = [];
  for await (const { path, entry } of walkFiles(objects, build.tree)) {
    if ('skipped' in entry) continue;
    const { title, mediaType, size, hash, counts } = await objects.read(entry.artifact);
    const artifactId = entry.artifact.id;
    sources.push({
      path,
      artifactId,
      title: titleOf(path, title),
      mediaType,
      size,
      hash,
      ...counts,
      ...standingOf(entry),
    });
  }
  return sources;
}

async function inspectSources(objects: Objects, build: Build): Promise<Inspection> {
  const sources = await listSources(objects, build);
  const rows = sources.map((one) => [one.status, `${one.authority}`, formatBytes(one.size), `${one.chunks}`, one.path]);
  return { json: { sources }, human: columns([['STATUS', 'AUTHORITY', 'SIZE', 'CHUNKS', 'PATH'], ...rows]) };
}

async function inspectRules(objects: Objects, build: Build): Promise<Inspection> {
  const files = [];
  for await (const { path, entry } of walkFiles(objects, build.tree)) {
    const isRuled = 'artifact' in entry && (entry.status || entry.authority !== undefined || entry.supersedes);
    if (isRuled) files.push({ path, ...standingOf(entry) });
  }
  const rules = build.settings.rules ?? [];
  const rows = files.map(({ path, status, authority, supersedes }) => {
    const replaced = supersedes.length > 0 ? ` (supersedes ${supersedes.join(', ')})` : '';
    return [status, `${authority}`, path + replaced];
  });
  return {
    json: { rules, files },
    human: [
      ...rules.map((rule, index) => `Rule ${index + 1}  ${JSON.stringify(rule)}`),
      ...(rows.length > 0 ? columns([['STATUS', 'AUTHORITY', 'PATH'], ...rows]) : ['Every file has the defaults.']),
    ],
  };
}

export const BUILD_VIEWS = new Map([
  ['build', inspectBuild],
  ['warnings', inspectWarnings],
  ['sources', inspectSources],
  ['rules', inspectRules],
]);
