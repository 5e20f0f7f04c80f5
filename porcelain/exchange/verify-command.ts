import { resolve } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { shortBuildId, withoutBuildPrefix } from '../../objects/link.ts';
import { MAX_PROOF_LENGTH, PROOF_FORMAT } from '../../objects/proof.ts';
import { defineCommand, type Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { columns, counted } from '../../plumbing/command/wording.ts';
import { isZip } from '../../plumbing/exchange/archive/format.ts';
import { verifyArchive } from '../../plumbing/exchange/archive/unpack.ts';
import {
  type ExportedContext,
  MARKDOWN_EXPORT,
  readJsonExport,
  readMarkdownExport,
} from '../../plumbing/exchange/citations/read-export.ts';
import { FATES, traceExport } from '../../plumbing/exchange/citations/trace-export.ts';
import { readSmallText, requireFile } from '../../plumbing/exchange/small-file.ts';
import { parseJson } from '../../plumbing/json-text.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { EXPORT_FORMAT } from '../../runtime/context/render.ts';
import { citationOf } from '../../runtime/sources/locator.ts';
import { verifyProof } from '../../runtime/sources/verify-proof.ts';
import { inProjectOrHere, RECEIVE_FLAGS, receiveOptions } from './flags.ts';
import { signerLines } from './wording.ts';

const MAX_TEXT_BYTES = 2 * MAX_PROOF_LENGTH;

const flags = {
  build: {
    value: 'revision',
    help: 'The build that an archive or proof must be of, or to compare an export with (default: the active one)',
  },
  'exit-code': { help: 'Exit with 1 if any passage of an export is not unchanged' },
  ...RECEIVE_FLAGS,
};

type VerifyInput = Input<keyof typeof flags>;

/** An ID of 12 digits or more is compared as it is, so that no store is needed. */
async function requireBuild(buildId: string, input: VerifyInput, context: Context): Promise<void> {
  const revision = input.text('build');
  if (revision === undefined) return;
  const digits = withoutBuildPrefix(revision).toLowerCase();
  const wanted = /^[0-9a-f]{12,64}$/.test(digits)
    ? digits
    : (await resolveBuild(context.repository().store, revision)).id;
  if (withoutBuildPrefix(buildId).startsWith(wanted)) return;
  const message = `It is of the build ${buildId}, not of ${revision}.`;
  throw new LoreError('LORE_E_UNTRUSTED', message, 'Do not rely on it. Ask for one of the right build.');
}

async function archiveOutcome(path: string, input: VerifyInput, context: Context): Promise<Outcome> {
  const options = receiveOptions(input, context);
  const result = await inProjectOrHere(context, ({ store }) => verifyArchive(path, store.packs, options));
  const { buildId, name, base, counts, signers } = result;
  await requireBuild(buildId, input, context);
  return {
    json: { kind: 'archive', valid: true, ...result },
    human: [
      `${context.style.green('The archive is sound.')} It holds ${name}, with ${counted(counts.artifacts, 'file')}.`,
      `Build ${buildId}${base ? `, as an update to ${shortBuildId(base)}` : ''}`,
      ...(signers.length > 0 ? signerLines(signers, options.trust) : ['It is not signed.']),
    ],
  };
}

async function proofOutcome(proof: unknown, input: VerifyInput, context: Context): Promise<Outcome> {
  const result = await verifyProof(proof);
  const { buildId, locator, text } = result;
  await requireBuild(buildId, input, context);
  const headings = locator.headingPath?.length ? `, under ${locator.headingPath.join(' > ')}` : '';
  return {
    json: { kind: 'proof', valid: true, ...result },
    human: [
      `${context.style.green('The proof holds.')} This text stood at ${citationOf(locator)}${headings}`,
      `in the build ${buildId}:`,
      '',
      ...text
        .trimEnd()
        .split('\n')
        .map((line) => `  ${line}`.trimEnd()),
    ],
  };
}

async function exportOutcome(exported: ExportedContext, input: VerifyInput, context: Context): Promise<Outcome> {
  const { store } = context.repository();
  const result = await traceExport(store, exported, await resolveBuild(store, input.text('build')), context);
  const { exportedFrom, buildId, counts, passages } = result;
  const stale = passages.filter(({ status }) => status !== 'unchanged');
  const tally = FATES.filter((fate) => counts[fate]).map((fate) => `${counts[fate]} ${fate}`);
  const quotes = `The export quotes ${counted(passages.length, 'passage')} of ${shortBuildId(exportedFrom)}.`;
  const rows = stale.map(({ status, citation, locator }) => [
    status,
    citation,
    locator ? `now ${citationOf(locator)}` : '',
  ]);
  return {
    json: { kind: 'export', ...result },
    human: [
      tally.length > 0 ? `${quotes} In ${shortBuildId(buildId)}: ${tally.join(', ')}.` : quotes,
      ...columns(rows, '  '),
    ],
    exitCode: input.has('exit-code') && stale.length > 0 ? 1 : 0,
  };
}

export default defineCommand({
  description: [
    'An archive gets every check of `lore unpack`, and is not imported. A proof is checked without any store.',
    'For an export, each quoted passage is reported as unchanged, moved, changed or gone.',
  ].join('\n'),
  arguments: [{ name: 'file', help: 'From `lore pack`, `lore prove` or `lore export`' }],
  flags,
  examples: [
    'lore verify handbook.lorepack --trust release.pub.pem',
    'lore verify proof.json',
    'lore verify context.md',
  ],
  async run(input, context) {
    const path = resolve(context.cwd, input.argument(0));
    requireFile(path);
    if (path.endsWith('.lorepack') || isZip(path)) return archiveOutcome(path, input, context);
    if (input.has('trust')) {
      throw invalidArgument('Only an archive is signed, so --trust cannot be checked.', 'Give --build <ID> instead.');
    }
    const text = readSmallText(path, MAX_TEXT_BYTES);
    const format = /"format"\s*:\s*"(lorepack-\w+)"/.exec(text)?.[1];
    if (MARKDOWN_EXPORT.test(text)) return exportOutcome(readMarkdownExport(text), input, context);
    if (format === PROOF_FORMAT) return proofOutcome(parseJson(text), input, context);
    if (format === EXPORT_FORMAT.format) return exportOutcome(readJsonExport(parseJson(text)), input, context);
    throw invalidArgument(
      `${path} is not an archive, a proof or an export.`,
      'Give a file that `lore pack`, `lore prove` or `lore export` wrote.',
    );
  },
});
