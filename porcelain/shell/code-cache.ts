const fs = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');
const { crc32 } = process.getBuiltinModule('node:zlib');
const { Script } = process.getBuiltinModule('node:vm');

/**
 * No one run takes every path, so a few later ones add the functions that they compiled. Writing is slow, so each waits
 * until the cache has reached the next of these ages.
 */
const LEARNING_AGES_MS = [0, 10_000, 60_000, 600_000, 3_600_000];
const HEADER_BYTES = 128;

/** Bytecode runs unchecked, so it is kept only in a folder that nobody else can write. */
function privateFolder(): string | undefined {
  const { TMPDIR, LOCALAPPDATA, NODE_DISABLE_COMPILE_CACHE } = process.env;
  const user = process.getuid?.();
  const parent = user === undefined ? LOCALAPPDATA : TMPDIR || '/tmp';
  if (!parent || NODE_DISABLE_COMPILE_CACHE) return undefined;
  const folder = path.join(parent, `lorepack-code-${user ?? 'cache'}`);
  if (!fs.existsSync(folder)) fs.mkdirSync(folder, { mode: 0o700 });
  const stats = fs.lstatSync(folder);
  return stats.isDirectory() && (user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0))
    ? folder
    : undefined;
}

/** A cache may be absent, unreadable or unwritable, and that is never an error. */
function ifPossible<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function readCache(file: string, key: string): { runs: number; time: number; cachedData: Buffer } | undefined {
  const bytes = fs.readFileSync(file);
  const [found, runs, time, checksum] = bytes.toString('latin1', 0, HEADER_BYTES).split(' ');
  const cachedData = bytes.subarray(HEADER_BYTES);
  if (found !== key || Number(checksum) !== crc32(cachedData)) return undefined;
  return { runs: Number(runs), time: Number(time), cachedData };
}

/** With a checksum, because V8 runs damaged bytecode without noticing. */
function writeCache(file: string, key: string, runs: number, data: Buffer): void {
  const temporary = `${file}.${process.pid}`;
  const header = Buffer.from(`${key} ${runs} ${Date.now()} ${crc32(data)} `.padEnd(HEADER_BYTES));
  try {
    fs.writeFileSync(temporary, Buffer.concat([header, data]));
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** The bundle holds everything else. A library that tries for an optional package must see it fail. */
function requireBuiltin(name: string): object {
  const builtin = process.getBuiltinModule(name);
  if (builtin) return builtin;
  throw Object.assign(new Error(`Cannot find module '${name}'`), { code: 'MODULE_NOT_FOUND' });
}

function compile(filename: string, cacheName: string) {
  const source = fs.readFileSync(filename, 'latin1');
  const hash = source.slice(2, source.indexOf('\n'));
  const key = `${hash}-${process.version}-${process.arch}`;
  const folder = ifPossible(privateFolder);
  // The digit lets a few installations live side by side, and bounds what upgrades leave behind.
  const file = folder && path.join(folder, `${cacheName}-${hash[0]}`);
  const cache = file ? ifPossible(() => readCache(file, key)) : undefined;
  const script = new Script(source, { filename, cachedData: cache?.cachedData });

  const { runs, time } = cache && !script.cachedDataRejected ? cache : { runs: 0, time: 0 };
  if (file && Date.now() - time >= (LEARNING_AGES_MS[runs] ?? Number.POSITIVE_INFINITY)) {
    process.once('exit', (code) => {
      if (code === 0) ifPossible(() => writeCache(file, key, runs + 1, script.createCachedData()));
    });
  }
  return script;
}

/**
 * Runs the bundled shell with the bytecode of earlier runs of the same command. Node's own compile cache holds only
 * what is compiled at load time, while a short command spends most of its time compiling functions as it calls them.
 * Each script is ASCII, starts with a comment that holds its hash, and is a function that gives its exports.
 */
export function runBundledShell(meta: ImportMeta, command: string): void {
  const loaded = new Map<string, unknown>();
  function loadScript(name: string, cacheName = name): unknown {
    if (!loaded.has(name)) {
      const script = compile(path.join(meta.dirname, 'scripts', `${name}.cjs`), cacheName);
      loaded.set(name, script.runInThisContext()(requireBuiltin, meta, loadScript));
    }
    return loaded.get(name);
  }
  loadScript('shell', `lore-${command}`);
}
