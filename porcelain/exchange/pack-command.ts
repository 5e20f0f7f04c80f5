import fs from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { buildIdOf, type Link, shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { counted, formatBytes } from '../../plumbing/command/wording.ts';
import { isArchive } from '../../plumbing/exchange/archive/format.ts';
import { writeArchive } from '../../plumbing/exchange/archive/write.ts';
import { publicKeyOf } from '../../plumbing/exchange/signing.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { SEND_FLAGS, sendOptions } from './flags.ts';

export function archiveName(project: string, build: Link<'build'>, base?: Link<'build'>): string {
  const stem = project.replace(/[^\p{L}\p{N}_]+/gu, '-').replace(/^-|-$/g, '');
  const since = base ? `-since-${shortBuildId(base)}` : '';
  return `${[...stem].slice(0, 40).join('') || 'build'}-${shortBuildId(build)}${since}.lorepack`;
}

/** A slip in `--output` must not cost someone a document. */
function refuseToReplace(path: string): void {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && (stats.size === 0 || path.endsWith('.lorepack') || isArchive(path)))) return;
  throw invalidArgument(`${path} exists, and is not an archive.`, 'Choose another --output, or remove it first.');
}

export default defineCommand({
  description: 'An archive is a ZIP file of one build. It can be searched and served without the sources.',
  arguments: [{ name: 'revision', optional: true, help: 'The build (default: the active one)' }],
  flags: {
    output: { value: 'path', short: 'o', help: 'The file or folder to write to (default: <name>-<build>.lorepack)' },
    since: { value: 'revision', help: 'Leave out what a holder of this build has' },
    ...SEND_FLAGS,
  },
  examples: ['lore pack', 'lore pack --since v1 --output update.lorepack', 'lore pack v2 --sign release.key'],
  async run(input, context) {
    const { store, objects } = context.repository();
    const build = await resolveBuild(store, input.arguments[0]);
    const base = input.has('since') ? await resolveBuild(store, input.text('since')) : undefined;
    const options = sendOptions(input, context);
    const typed = input.text('output') ?? '.';
    const output = resolve(context.cwd, typed);
    const isFolder = /[\\/]$/.test(typed) || fs.statSync(output, { throwIfNoEntry: false })?.isDirectory();
    const path = isFolder ? join(output, archiveName((await objects.read(build)).name, build, base)) : output;
    refuseToReplace(path);

    const written = await writeArchive(objects, build, path, { ...options, base });
    const signers = options.signingKey ? [publicKeyOf(options.signingKey)] : [];
    const size = `${counted(written.objects, 'object')}, ${formatBytes(written.bytes)}`;
    return {
      json: { buildId: buildIdOf(build), base: base ? buildIdOf(base) : null, path, ...written, signers },
      human: [
        `Packed ${shortBuildId(build)} into ${context.style.bold(relative(context.cwd, path))} (${size}).`,
        ...(base ? [`It is thin: it unpacks only where ${shortBuildId(base)} is.`] : []),
        ...signers.map((key) => `Signed by ${key}.`),
      ],
    };
  },
});
