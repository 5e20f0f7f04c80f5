import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { decodeText } from '../../../../plumbing/compiler/parsers/decode-text.ts';

const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

describe('Unicode', () => {
  const text = 'name,city\nZoë,東京 🙂\nAnn,Oslo \ufffd\n';

  test.each(['utf-8', 'utf-16le', 'utf-16be', 'utf-32le', 'utf-32be'])('%s with a mark', async (encoding) => {
    const bytes = iconv.encode(text, encoding, { addBOM: true });
    expect(await decodeText(bytes)).toEqual({ text, warnings: [] });
    expect(await decodeText(bytes, 'shift_jis')).toEqual({ text, warnings: [] });
  });

  test.each(['utf-8', 'utf-16le', 'utf-16be'])('%s without a mark', async (encoding) => {
    expect(await decodeText(iconv.encode(text, encoding))).toEqual({ text, warnings: [] });
  });

  test('a stray byte does not garble the UTF-8 around it', async () => {
    const decoded = await decodeText(Buffer.concat([Buffer.from('Größe € it'), Buffer.from('\x92s', 'latin1')]));
    expect(decoded.text).toBe('Größe € it’s');
    expect(codesOf(decoded)).toEqual(['encoding-mixed']);
  });
});

describe('a guess is right on little text, and says that it is a guess', () => {
  test.each([
    ['windows-1252', 'café'],
    ['windows-1252', 'It’s “done” – 15 € at 20 °C'],
    ['windows-1252', 'name\nJosé Muñoz\nSøren\nFrançois\nMüller\nSão Paulo'],
    ['windows-1252', 'Größe und Maße ändern'],
    ['windows-1252', 'ÉTÉ À PARIS'],
    ['windows-1252', 'Ångström ½ µm £5'],
    ['macintosh', 'Le café est très chaud à Genève'],
    ['cp850', 'Die Größe für Bäume'],
    ['windows-1250', 'Łódź, Gdańsk, Świętokrzyska, Białystok'],
    ['windows-1250', 'Příští čtvrtek přijde zboží'],
    ['iso-8859-2', 'Proszę wysłać książki do środy'],
    ['windows-1254', 'İstanbul şubesi yarın açılıyor'],
    ['windows-1251', 'город;цена\nМосква;12\nКазань;7'],
    ['windows-1251', 'Замовлення буде доставлено післязавтра'],
    ['koi8-r', 'Склад открыт с семи утра'],
    ['cp866', 'Склад открыт с семи утра'],
    ['windows-1253', 'Η αποθήκη ανοίγει στις επτά'],
    ['windows-1255', 'המחסן נפתח בשבע בבוקר'],
    ['windows-1256', 'يفتح المستودع في الساعة السابعة'],
    ['windows-874', 'คลังสินค้าเปิดเวลาเจ็ดโมงเช้า'],
    ['shift_jis', '名前,住所\n佐藤,東京'],
    ['shift_jis', 'コード,メモ'],
    ['euc-jp', '倉庫は朝七時に開きます。'],
    ['cp949', '이름,도시\n김민수,서울'],
    ['cp949', '똠방각하는 창고를 아침 일곱 시에 엽니다'],
    ['gb18030', '姓名,城市\n张伟,北京'],
    ['gb18030', '仓库早上七点开门，请走西门。'],
    ['big5', '倉庫早上七點開門，請走西門。'],
  ])('%s: %j', async (encoding, text) => {
    const decoded = await decodeText(iconv.encode(text, encoding));
    expect(decoded.text).toBe(text);
    expect(codesOf(decoded)).toEqual(['encoding-guessed']);
  });
});

describe('a named encoding', () => {
  test('from a rule or the file itself needs no warning', async () => {
    const bytes = iconv.encode('да', 'koi8-r');
    expect(await decodeText(bytes, 'KOI8-R')).toEqual({ text: 'да', warnings: [] });
    expect(await decodeText(bytes, undefined, 'koi8-r')).toEqual({ text: 'да', warnings: [] });
  });

  test('Latin-1 means Windows-1252', async () => {
    expect((await decodeText(Buffer.from([0x80]), undefined, 'ISO-8859-1')).text).toBe('€');
  });

  test('a stale declaration yields to the bytes', async () => {
    expect((await decodeText(Buffer.from('café'), undefined, 'windows-1252')).text).toBe('café');
    expect((await decodeText(Buffer.from('café', 'latin1'), undefined, 'utf-8')).text).toBe('café');
  });

  test('that does not fit is reported, and one that does not exist is refused', async () => {
    expect(codesOf(await decodeText(Buffer.from('café', 'latin1'), 'utf-8'))).toEqual(['encoding-invalid']);
    await expect(decodeText(Buffer.from('a'), 'utf-9')).rejects.toMatchObject({ code: 'LORE_E_CONFIG_INVALID' });
  });
});

test('ISO-2022-JP is not mistaken for ASCII', async () => {
  expect((await decodeText(Buffer.from('to \x1b$BEl5~\x1b(B.'))).text).toBe('to 東京.');
});

test('binary data is refused, but text padded with zeros is read', async () => {
  const binary = Buffer.from(Array.from({ length: 4000 }, (_, index) => (index * index + (index >> 3)) % 256));
  await expect(decodeText(binary)).rejects.toMatchObject({ code: 'binary' });
  const padded = await decodeText(Buffer.from(`started\n${'\0'.repeat(500)}started again\n`));
  expect(padded.text).toBe('started\nstarted again\n');
  expect(codesOf(padded)).toEqual(['nul-removed']);
});
