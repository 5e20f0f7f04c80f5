import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const rows = (make) => Array.from({ length: 60 }, (_, at) => make(at)).join('\n');
const digest = (at, encoding) => createHash('sha256').update(String(at)).digest(encoding);

/** Kinds of text that tokenizers treat very differently. */
export const SAMPLES = {
  prose:
    'A customer may ask for a refund within thirty days of delivery. We pay it to the card that was charged, usually within five working days, and we never charge a fee for it. Damaged goods need no receipt.',
  legal: readFileSync(new URL('../../../LICENSE', import.meta.url), 'utf8').slice(0, 4000),
  code: readFileSync(new URL('../../../objects/reader.ts', import.meta.url), 'utf8'),
  table: rows((at) => `| SKU-${at * 7919} | ${(at * 1.37).toFixed(2)} | 2024-0${1 + (at % 9)}-11 | north |`),
  json: rows((at) => JSON.stringify({ id: at, tags: ['a', 'b'], nested: { ok: at % 2 === 0 } })),
  hex: rows((at) => digest(at, 'hex')),
  base64: rows((at) => digest(at, 'base64')),
  chinese:
    '客户可以在收货后三十天内申请退款。款项将退回原支付的银行卡，通常需要五个工作日，我们不收取任何手续费。商品如有损坏，无须提供收据。',
  japanese:
    'お客様は商品の到着から三十日以内に返金を申請できます。返金は通常、五営業日以内にお支払いのカードへ行われます。',
  korean: '고객은 배송 후 삼십 일 이내에 환불을 요청할 수 있습니다. 환불은 보통 영업일 기준 오 일 안에 처리됩니다.',
  german:
    'Kundinnen können innerhalb von dreißig Tagen nach der Zustellung eine Rückerstattung ohne Bearbeitungsgebühr verlangen.',
  russian: 'Покупатель может запросить возврат денег в течение тридцати дней после доставки.',
  emoji: '🎉 👩‍👩‍👧 🇳🇿 ✅ 🧾'.repeat(10),
};
