const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(`^(?:${patterns.map((one) => one.source).join('|')})$`, 'i');

const NEVER_NAME = anyOf(
  /\.lore|lore\.yaml|lore\.lock|lore\.test\.yaml|\.loreignore|.*\.lorepack|.*\.lore-backup|\.mcp\.json/,
  /\.git|\.gitignore|\.gitattributes|\.gitmodules|\.gitkeep/,
  /\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|__MACOSX|Icon\r/,
  /~\$.*|\.~lock\..*#|.*\.sw[a-p]|.*~|#.*#|\.#.*|4913|.*\.tmp|.*___jb_(?:tmp|old)___|.*\.crdownload/,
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

const OWN_OUTPUT = /^(?:<!-- lorepack[: ]|\{\s*"format":\s*"lorepack[-/])/;

/** Lorepack's own files, client settings, and what editors and systems leave behind. Nothing brings these back. */
export const isNeverSource = (path: string, name: string): boolean =>
  NEVER_NAME.test(name) || CLIENT_SETTINGS.test(path);

/** A guardrail by name, and no scanner. Only its exact path after `!` in `.loreignore` brings one back. */
export const isSecretShaped = (name: string): boolean => SECRET_NAME.test(name);

/** Ignored as if a `.gitignore` listed it. */
export const isToolFolder = (name: string): boolean => TOOL_FOLDER.test(name);

/** Exports and proofs can have any name, so they are known by how they start. */
export const isOwnOutput = (start: Buffer): boolean => OWN_OUTPUT.test(start.toString('latin1', 0, 48));
