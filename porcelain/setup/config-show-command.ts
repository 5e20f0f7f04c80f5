import { defineCommand } from '../../plumbing/command/command.ts';
import { effectiveSettings, settingLines } from './settings.ts';

export default defineCommand({
  flags: { effective: { help: 'Include the defaults' } },
  examples: ['lore config show', 'lore config show --effective'],
  async run(input, context) {
    const all = await effectiveSettings(context.repository());
    const settings = all.filter(({ layer }) => layer !== 'default' || input.has('effective'));
    return { json: { settings }, human: settingLines(settings) };
  },
});
