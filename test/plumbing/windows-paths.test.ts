import { expect, test, vi } from 'vitest';
import { configSchema } from '../../plumbing/compiler/config.ts';
import { isInside, resolveProject } from '../../plumbing/compiler/project.ts';
import { meansMoreToWindows } from '../../plumbing/windows-names.ts';
import { commandLine } from '../../porcelain/connect/machine.ts';

vi.mock('node:path', async (original) => {
  const { win32 } = await original();
  return { ...win32, default: win32 };
});

const projectOf = (sources, rules = []) =>
  resolveProject('C:\\Users\\Me\\Project', configSchema.parse({ version: 1, name: 'test', sources, rules }));

test('with the path rules of Windows, settings hold POSIX paths and no drive', () => {
  const rule = { match: 'docs\\old\\**', supersedes: 'docs\\v1.md' };
  const { settings, sources } = projectOf(['.\\docs\\guides', 'c:\\users\\me\\project\\Notes', '.'], [rule]);
  expect(settings).toEqual({
    sources: ['', 'Notes', 'docs/guides'],
    rules: [{ match: ['docs/old/**'], supersedes: ['docs/v1.md'] }],
  });
  expect(sources[0].absolute).toBe('C:\\Users\\Me\\Project\\docs\\guides');
});

test.each(['D:\\shared', '\\\\server\\share\\docs', '..\\Project2', 'docs\\..\\..\\other'])(
  '%s lies outside the project, so it needs an id',
  (root) => {
    expect(() => projectOf([root])).toThrow(/needs an id/);
    expect(projectOf([{ id: 'shared', root }]).settings.sources).toEqual(['shared']);
  },
);

test('a name that only starts like a folder, or with dots, is judged by its steps', () => {
  expect(['C:\\a\\..b', 'c:\\A\\b', 'C:\\ab'].map((path) => isInside('C:\\a', path))).toEqual([true, true, false]);
});

test('a path past 260 characters is a source like any other', () => {
  const steps = Array(30).fill('department');
  expect(projectOf([steps.join('\\')]).settings.sources).toEqual([steps.join('/')]);
});

test('names to which Windows gives another meaning are known', () => {
  const odd = ['CON', 'nul.txt', 'a:stream', 'back\\slash', 'dot.', 'space ', 'GIT~1'];
  expect([...odd, 'console.md', 'a.b'].filter(meansMoreToWindows)).toEqual(odd);
});

test.each([
  [['lore', '--cwd', 'C:\\Users\\Me'], 'lore --cwd C:\\Users\\Me'],
  [['C:\\Program Files\\node.exe', "it's", 'it\u2019s'], "& 'C:\\Program Files\\node.exe' 'it''s' 'it\u2019\u2019s'"],
  [['claude', '--', '$env:X', '@a', 'a,b', '-x.y', ''], "claude '--' '$env:X' '@a' 'a,b' '-x.y' ''"],
])('%j is shown for PowerShell as %s', ([command, ...args], line) => {
  expect(commandLine({ command, args }, 'win32')).toBe(line);
});
