import { LoreError } from '../../objects/errors.ts';
import { normalisePath } from '../../objects/names.ts';
import { type Markup, markupOf } from '../../runtime/notes/prose.ts';
import { fold, NOTE_EXTENSION, type NoteType } from '../../runtime/notes/schema.ts';
import { settingsText } from '../compiler/settings-file.ts';
import type { WorkingTree } from './working-tree.ts';

export interface Template {
  markup: Markup;
  text: string;
}

const SECTIONS: Record<string, string[]> = {
  Decision: ['Context', 'Decision', 'Consequences'],
  Spec: ['Summary', 'Behaviour'],
  Effort: ['Goal', 'Tasks'],
};

function defaultTemplate({ name, summary }: NoteType, markup: Markup): string {
  const sections = (Object.hasOwn(SECTIONS, name) ? SECTIONS[name] : undefined) ?? [summary];
  const [title, heading] = markup === 'org' ? ['#+title:', '*'] : ['#', '##'];
  return `${[`${title} {{title}}`, ...sections.map((section) => `${heading} ${section}`)].join('\n\n')}\n`;
}

/** `template` in `lore.yaml` is the text itself, or the path of a Markdown or Org file that holds it. */
export async function templateFor(tree: WorkingTree, type: NoteType): Promise<Template> {
  const declared = Object.entries(tree.config.types ?? {}).find(([name]) => fold(name) === fold(type.name))?.[1];
  const { format, template } = declared || {};
  const markup = format === 'org' ? 'org' : 'markdown';
  if (template === undefined) return { markup, text: defaultTemplate(type, markup) };
  if (template.includes('\n') || !NOTE_EXTENSION.test(template)) return { markup, text: template };

  const bytes = tree.code.bytesOf(normalisePath(template.replaceAll('\\', '/')));
  if (bytes) return { markup: format ? markup : markupOf(template), text: await settingsText(template, bytes) };
  const message = `The template for ${type.name}, ${template}, is not a file in the project.`;
  throw new LoreError('LORE_E_CONFIG_INVALID', message, 'Correct its path in lore.yaml.');
}

/** Fills in `{{name}}` for each of `values`. In front matter, a value is quoted so that it stays text. */
export function fillTemplate({ markup, text }: Template, values: Record<string, string>): string {
  const fill = (part: string) =>
    part.replace(/\{\{ *(\w+) *\}\}/g, (whole, name) => (Object.hasOwn(values, name) ? (values[name] ?? '') : whole));
  const head = (markup === 'markdown' && /^---\n.*?\n---(?:\n|$)/s.exec(text)?.[0]) || '';
  const fields = head.replace(
    /^([\w-]+: +)(["']?)([^[\n]*\{\{.*?)\2$|^.+$/gm,
    (line, key: string | undefined, _quote, value: string) => (key ? key + JSON.stringify(fill(value)) : fill(line)),
  );
  return `${(fields + fill(text.slice(head.length))).trimEnd()}\n`;
}
