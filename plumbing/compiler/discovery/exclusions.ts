const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(`^(?:${patterns.map((one) => one.source).join('|')})$`, 'i');

const NEVER_NAME = anyOf(
  /\.lore|lore\.yaml|lore\.lock|lore\.test\.yaml|\.loreignore|.*\.lorepack|.*\.lore-backup|\.mcp\.json/,
  /\.git|\.gitignore|\.gitattributes|\.gitmodules|\.gitkeep/,
  /\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|__MACOSX|Icon\r/,
  /.*\.tmp/,
);
/** Editors leave files. A folder of such a name, like that of ticket 4913, is somebody's work. */
const LEFTOVER_FILE = anyOf(
  /~\$.*|\.~lock\..*#|\..*\.sw[a-p]|.*\.sw[n-p]|.*~|#.*#|\.#.*|4913|.*___jb_(?:tmp|old)___|.*\.crdownload/,
);
const CLIENT_SETTINGS =
  /(?:^|\/)(?:\.(?:vscode|cursor)\/mcp\.json|\.codex\/config\.toml|\.claude\/settings(?:\.local)?\.json)$/;

const SECRET_NAME = anyOf(
  /\.env.*|\.dev\.vars.*|\.npmrc|\.netrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|\.ssh|\.aws|\.gnupg/,
  /id_(?:rsa|dsa|ecdsa|ed25519).*|.*\.(?:pem|key|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)/,
  /credentials\.json|secrets?\.(?:json|ya?ml|toml)|client_secret.*\.json/,
);

const TOOL_FOLDER = anyOf(
  /node_modules|\.hg|\.svn|\.jj|\.venv|__pycache__|\.(?:mypy|pytest|ruff)_cache|\.ipynb_checkpoints/,
  /\.idea|\.obsidian|\.trash|\.terraform|\.wrangler|\.next/,
);

const OWN_OUTPUT = /^\ufeff?(?:<!-- lorepack:|\{\s*"format":\s*"lorepack[-/])/;

/** Lorepack's own files, client settings, and what editors and systems leave behind. Nothing brings these back. */
export const isNeverSource = (path: string, name: string, isFolder = false): boolean =>
  NEVER_NAME.test(name) || (!isFolder && LEFTOVER_FILE.test(name)) || CLIENT_SETTINGS.test(path);

/** A guardrail by name, and no scanner. Only its exact path after `!` in `.loreignore` brings one back. */
export const isSecretShaped = (name: string): boolean => SECRET_NAME.test(name);

/** Ignored as if a `.gitignore` listed it. */
export const isToolFolder = (name: string): boolean => TOOL_FOLDER.test(name);

/** Exports and proofs can have any name, so they are known by how they start, also as PowerShell's `>` saves them. */
export function isOwnOutput(start: Buffer): boolean {
  const text = start.toString(start[0] === 0xff && start[1] === 0xfe ? 'utf16le' : 'utf8', 0, 64);
  return OWN_OUTPUT.test(text);
}
