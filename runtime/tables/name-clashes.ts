import type { Settings } from '../../objects/kinds/build.ts';
import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import { ruleMatchers } from '../rule-match.ts';

/** A sentence for each name that the rules give to several tables of these files, of which none can then have it. */
export async function tableNameClashes(
  objects: Objects,
  settings: Settings,
  files: Iterable<[path: string, artifact: Link<'artifact'>]>,
): Promise<string[]> {
  const naming = (settings.rules ?? []).filter(({ read }) => read?.table !== undefined || read?.sheets !== undefined);
  if (naming.length === 0) return [];
  const matchers = ruleMatchers({ ...settings, rules: naming });
  const counts = new Map<string, number>();
  for (const [path, artifact] of files) {
    if (!matchers.some((matches) => matches(path))) continue;
    for (const table of (await objects.read(artifact)).tables ?? []) {
      const { name } = await objects.read(table);
      if (name !== undefined) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }
  const advice = 'Narrow them by file, `sheets` or `range`.';
  return [...counts.keys()]
    .filter((name) => counts.get(name) !== 1)
    .sort()
    .map((name) => `The rules name ${counts.get(name)} tables "${name}", so none has that name. ${advice}`);
}
