// The licences of the libraries that the bundle holds: those that the source imports, and all that they depend on.
// A licence that is not known to be permissive fails the build.
import fs from 'node:fs';
import { dirname, join } from 'node:path';

const IMPORT = /(?:\bfrom |\bimport\(|^import )\s*'((?:@[\w.-]+\/)?[\w][\w.-]*)(?:\/[^']*)?'/gm;

/** `exceljs` reads with it, and only writes for us. One of its dependencies has no licence. */
export const LEFT_OUT = ['unzipper'];

const PERMISSIVE = /^(?:MIT|ISC|Apache-2\.0|BSD-[23]-Clause|BlueOak-1\.0\.0|OFL-1\.1|PSF-2\.0|Unlicense|Zlib)$/;

/** Takes an SPDX expression without nested brackets. */
const mayBeBundled = (licence = '') =>
  licence
    .replace(/^\((.*)\)$/, '$1')
    .split(' OR ')
    .some((choice) => choice.split(' AND ').every((one) => PERMISSIVE.test(one)));

function importedPackages(root) {
  const files = fs.globSync('{objects,runtime,targets,plumbing,porcelain}/**/*.{ts,tsx}', { cwd: root });
  const text = files.map((file) => fs.readFileSync(join(root, file), 'utf8')).join('\n');
  return new Set([...text.matchAll(IMPORT)].map(([, name]) => name));
}

function findPackage(name, from) {
  const folder = join(from, 'node_modules', name);
  if (fs.existsSync(join(folder, 'package.json'))) return folder;
  return dirname(from) === from ? undefined : findPackage(name, dirname(from));
}

function noticeOf(folder, { name, version, license }) {
  if (!mayBeBundled(license)) throw new Error(`${name} cannot be bundled: its licence is ${license ?? 'not stated'}.`);
  const files = fs.readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)(?!.*\.js$)/i.test(file));
  const texts = files.map((file) => fs.readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

export function thirdPartyLicences(root) {
  const notices = new Map();
  function visit(name, from) {
    const folder = findPackage(name, from);
    if (!folder || notices.has(folder) || LEFT_OUT.includes(name)) return;
    const manifest = JSON.parse(fs.readFileSync(join(folder, 'package.json'), 'utf8'));
    notices.set(folder, noticeOf(folder, manifest));
    for (const dependency of Object.keys(manifest.dependencies ?? {})) visit(dependency, folder);
  }
  for (const name of importedPackages(root)) visit(name, root);
  return `${[...new Set(notices.values())].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
