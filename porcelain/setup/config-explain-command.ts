import { LoreError } from '../../objects/errors.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { closest } from '../shell/closest.ts';
import { effectiveSettings, settingLines } from './settings.ts';

export default defineCommand({
  arguments: [{ name: 'setting', help: 'Its keys, joined by dots' }],
  examples: ['lore config explain limits.maxFileBytes', 'lore config explain rules.0'],
  async run(input, context) {
    const path = input.argument(0).replace(/\[(\d+)\]/g, '.$1');
    const all = await effectiveSettings(context.repository());
    const settings = all.filter((setting) => setting.path === path || setting.path.startsWith(`${path}.`));
    if (settings.length === 0) {
      const meant = closest(
        path,
        all.map((setting) => setting.path),
      );
      const step = meant ? `Did you mean ${meant}?` : 'Run `lore config show --effective` to see them all.';
      throw new LoreError('LORE_E_NOT_FOUND', `No setting is named ${path}.`, step);
    }
    return { json: { ...settings.find((setting) => setting.path === path), settings }, human: settingLines(settings) };
  },
});
