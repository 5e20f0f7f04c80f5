import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { fetchModel } from '../../../../targets/local/semantic/fetch-model.ts';
import { lackingFiles, modelFolder } from '../../../../targets/local/semantic/model-files.ts';
import { Hub } from '../../../../targets/local/semantic/model-source.ts';
import { profileOf } from '../../../../targets/local/semantic/profiles.ts';
import { scratchFolder, writeFiles } from '../../../support/cli.ts';
import { TOY_COMMIT, TOY_MODEL, TOY_WEIGHTS, toyHub } from '../../../support/toy-model.ts';

afterEach(() => vi.unstubAllEnvs());

async function setUp(weights) {
  vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
  const hub = Object.assign(await toyHub(), { weights });
  const source = new Hub(hub.url).source(TOY_MODEL, TOY_COMMIT);
  const profile = await profileOf(source, TOY_MODEL, TOY_COMMIT);
  const folder = modelFolder(profile);
  return { hub, profile, folder, fetch: (options) => fetchModel(profile, source, options) };
}

test.each(['sound', 'no-ranges'])('a download that broke off is finished by a hub that is %s', async (weights) => {
  const { hub, profile, fetch } = await setUp('cut');
  await expect(fetch()).rejects.toMatchObject({ code: 'LORE_E_REMOTE' });
  expect(await lackingFiles(profile)).toMatchObject([{ path: TOY_WEIGHTS }]);
  hub.weights = weights;
  const onProgress = vi.fn();
  await fetch({ onProgress });
  expect(hub.ranges).toEqual([undefined, 'bytes=1500-']);
  expect(onProgress).toHaveBeenLastCalledWith(4000, 4000);
  expect(await lackingFiles(profile)).toEqual([]);
});

test.each(['wrong', 'endless'])('weights that are %s are refused and not kept', async (weights) => {
  const { folder, fetch } = await setUp(weights);
  await expect(fetch()).rejects.toMatchObject({ code: 'LORE_E_UNTRUSTED' });
  expect(fs.readdirSync(join(folder, 'onnx'))).toEqual([]);
});

test('a corrupt partial file is dropped, and the download starts again', async () => {
  const { hub, profile, folder, fetch } = await setUp('sound');
  writeFiles(folder, { [`${TOY_WEIGHTS}.partial`]: 'rubbish' });
  await fetch();
  expect(hub.ranges).toEqual(['bytes=7-', undefined]);
  expect(await lackingFiles(profile)).toEqual([]);
});

test('a model that the hub lacks is named', async () => {
  const hub = new Hub((await toyHub()).url);
  await expect(hub.commitOf('no/such', 'main')).rejects.toThrow(/answered 404 for api\/models\/no\/such/);
});
