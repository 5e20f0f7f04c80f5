// Runs a task of this repository on a Node that is new enough, after installing what is missing.
// It has no dependencies, and itself runs on Node 20. LORE_NODE=26 asks for that major version and no other.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
const ASKED = Number(process.env.LORE_NODE);
const [MAJOR, MINOR] = ASKED > 24 ? [ASKED, 0] : [24, 15];
const IS_WINDOWS = process.platform === 'win32';

const say = (message) => console.error(`lorepack: ${message}`);

/** Set-up talks on standard error only, so that `npm run -s lore -- … --json` stays JSON. */
function succeeds(command, args, options = {}) {
  const viaShell = IS_WINDOWS && command === 'npm';
  const words = viaShell ? [`npm ${args.map((word) => `"${word}"`).join(' ')}`, []] : [command, args];
  return spawnSync(...words, { stdio: ['ignore', 2, 2], shell: viaShell, ...options }).status === 0;
}

function isSuitable(version) {
  const [major, minor] = version.replace('v', '').split('.').map(Number);
  return major === MAJOR ? minor >= MINOR : major > MAJOR && !ASKED;
}

function cacheFolder() {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const fallback = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return join(XDG_CACHE_HOME || (IS_WINDOWS && LOCALAPPDATA) || fallback, 'lorepack');
}

/** Where to get Node, best first. */
const NODE_SOURCES = [
  {
    name: 'conda-forge',
    binary: IS_WINDOWS ? 'node.exe' : 'bin/node',
    install: (folder) =>
      succeeds('micromamba', [
        ...['create', '--yes', '--quiet', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'],
        `nodejs>=${MAJOR}.${MINOR},<${MAJOR + 1}`,
      ]),
  },
  {
    name: 'npm',
    binary: `node_modules/node/bin/node${IS_WINDOWS ? '.exe' : ''}`,
    install: (folder) =>
      succeeds('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', `node@^${MAJOR}.${MINOR}.0`]),
  },
];

function suitableNode() {
  if (isSuitable(process.version)) return process.execPath;
  const folderOf = (source) => join(cacheFolder(), `node-${MAJOR}-${source.name}`);
  const binaryOf = (source) => join(folderOf(source), source.binary);
  const works = (source) => isSuitable(spawnSync(binaryOf(source), ['--version'], { encoding: 'utf8' }).stdout ?? '');
  const cached = NODE_SOURCES.find(works);
  if (cached) return binaryOf(cached);

  say(`this is Node ${process.version}, so Node ${MAJOR} is being put in ${cacheFolder()}.`);
  fs.mkdirSync(cacheFolder(), { recursive: true });
  for (const source of NODE_SOURCES) {
    fs.rmSync(folderOf(source), { recursive: true, force: true });
    if (source.install(folderOf(source)) && works(source)) return binaryOf(source);
  }
  say(`no Node could be installed. Get Node ${MAJOR} from https://nodejs.org, and try again.`);
  process.exit(3);
}

function installDependencies(env) {
  const stamp = join(ROOT, 'node_modules', '.lorepack-installed');
  const wanted = createHash('sha256')
    .update(fs.readFileSync(join(ROOT, 'package-lock.json')))
    .digest('hex');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return;
  // Under `prepare`, npm has just installed them itself.
  if (process.env.npm_lifecycle_event === 'prepare' && fs.existsSync(join(dirname(stamp), 'esbuild'))) return;
  // A linked folder is shared with another checkout, which looks after it.
  if (fs.lstatSync(dirname(stamp), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  say('installing dependencies.');
  const args = [
    'ci',
    '--global=false',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  if (!succeeds('npm', args, { cwd: ROOT, env })) process.exit(3);
  fs.writeFileSync(stamp, wanted);
}

const node = suitableNode();
const pathName = Object.keys(process.env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
const env = { ...process.env, [pathName]: [dirname(node), process.env[pathName]].join(delimiter) };
installDependencies(env);

const task = spawn(node, [join(ROOT, '.dev', 'tasks.mjs'), ...process.argv.slice(2)], { stdio: 'inherit', env });
// A terminal sends Ctrl-C to the task itself.
process.on('SIGINT', () => {}).on('SIGTERM', () => task.kill());
// npm does not pass on the signal that ends it.
if (process.env.npm_lifecycle_event) {
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && task.kill(), 500).unref();
}
task.on('exit', (code) => process.exit(code ?? 1));
