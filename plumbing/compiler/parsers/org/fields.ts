import { isJsonMap, type Json, type JsonMap } from '../../../../objects/kinds/fields.ts';
import { readFrontMatter } from '../front-matter.ts';

const KEYWORD = /^#\+([\w-]+):(.*)$/;
const PROPERTY = /^[ \t]*:([^\s:]+?)\+?:(?:[ \t](.*))?$/;
/** These describe the element below them, not the file. */
const AFFILIATED = /^#\+(?:caption|results|header|plot|attr_\w+):/i;

/** A value in brackets or quotes is YAML. Links, timestamps and anything else are text. */
async function fieldValue(text: string): Promise<Json> {
  if (!/^(?:\[.*\]|".*"|'.*')$/.test(text) || /^\[(?:\[[^,]*\]|\d{4}-\d\d-\d\d[^,]*)\]$/.test(text)) return text;
  return (await readFrontMatter(`---\nvalue: ${text}\n---\n`))?.fields?.value ?? text;
}

/** The `#+key: value` lines and the property drawer at the top of a file. Keys are in lower case. */
export async function readOrgFields(text: string): Promise<{ source: string; fields: JsonMap } | undefined> {
  const lines = text.split('\n');
  const values = new Map<string, Json[]>();
  let inDrawer = false;
  let end = 0;
  for (const [index, line] of lines.entries()) {
    const marker = line.trim().toUpperCase();
    const [, key, value = ''] = (inDrawer ? PROPERTY : KEYWORD).exec(line) ?? [];
    if (marker === (inDrawer ? ':END:' : ':PROPERTIES:')) inDrawer = !inDrawer;
    else if (key && !AFFILIATED.test(line)) {
      const name = key.toLowerCase();
      const list = values.get(name) ?? [];
      list.push(await fieldValue(value.trim()));
      values.set(name, list);
    } else if (marker === '' || /^#(?: |$)/.test(marker)) continue;
    else break;
    end = index + 1;
  }
  const fields = Object.fromEntries([...values].map(([key, list]) => [key, list.length === 1 ? list[0] : list.flat()]));
  if (values.size === 0 || !isJsonMap(fields)) return undefined;
  return { source: lines.slice(0, end).join('\n') + (end < lines.length ? '\n' : ''), fields };
}
