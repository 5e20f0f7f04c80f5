const [MAJOR, MINOR] = [24, 15];

/** Why Lorepack cannot run on Node `version`, if it cannot. */
export function unsupportedNode(version: string) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major > MAJOR || (major === MAJOR && minor >= MINOR)) return undefined;
  return {
    code: 'LORE_E_ENVIRONMENT',
    message: `Lorepack needs Node ${MAJOR}.${MINOR} or later, and this is Node ${version}.`,
    remediation: `Install it from https://nodejs.org, or with a version manager (nvm install ${MAJOR}).`,
  };
}
