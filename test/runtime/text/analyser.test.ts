import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../../runtime/text/analyser.ts';
import { extraTermsOf, wordsOf } from '../../../runtime/text/words.ts';

function plainly(text) {
  const words = wordsOf(text);
  return {
    terms: words.map(({ term }) => term).join(' '),
    extras: words.flatMap(extraTermsOf).join(' '),
    length: words.length,
  };
}

test('a document is read into the same terms as a query', async () => {
  const piece = fc.constantFrom(
    ...'a C v 1 + ++ # é e\u0301 \u00a0 \ufeff 退 款 ก ﷺ 𠮷 \ud800 running camelCase _ - .'.split(' '),
    ' ',
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const text = pieces.join('');
      expect(analyse(text)).toEqual(plainly(text));
    }),
    { numRuns: 2000 },
  );
});

test('terms stay right when there are more words than are remembered', () => {
  const text = Array.from({ length: 300_000 }, (_, at) => String(at).padStart(at % 20, '0')).join(' ');
  for (let pass = 0; pass < 2; pass++) expect(analyse(text).terms === text).toBe(true);
});

test.each([
  'refund refunds refunded',
  'возврат возврата возвратом возвраты возвратов возвратами',
  'компания компании компанию компанией компаний компаниями',
  'новый новая новое нового новыми новых новую',
  'πελάτης πελάτη πελάτες πελατών',
  'كتاب الكتاب والكتاب بالكتاب للكتاب',
  'شركة الشركات',
])('the forms of %s share one term', (forms) => {
  expect(new Set(analyse(forms).terms.split(' ')).size).toBe(1);
});

test('short words keep their endings', () => {
  expect(analyse('да дом дым два').terms).toBe('да дом дым два');
});
