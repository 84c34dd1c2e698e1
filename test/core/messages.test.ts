import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { buildOutcome } from '../../lib/core/status.ts';
import { localize } from '../../lib/core/wording/locales.ts';
import { MESSAGES } from '../../lib/core/wording/message-table.ts';
import { invalidFields } from '../../lib/core/wording/questions.ts';
import { closed, date, dateTime, duration, money, phone, quoted, time, url } from '../../lib/index.ts';
import { decideOn, proposes, requestOf } from '../support/deciding.ts';
import { manifestOf, orderId } from '../support/manifests.ts';

const CATALOG = { locales: ['en-US', 'es', 'de', 'fr', 'nl'], timeZone: 'Europe/Berlin' };

function outcomeOf(action, values, { catalog, locale, reason } = {}) {
  const manifest = manifestOf(action, catalog);
  const content = requestOf(localize(manifest, [{ locale }]));
  const decision = decideOn(manifest, proposes('act', values), content);
  const entries = { request: { record: { catalog: {} }, content }, decision: { record: decision, content: decision } };
  const outcome = buildOutcome('id', reason ?? decision.reason, entries);
  return { ...outcome, message: outcome.message.replace(/\s/g, ' ') };
}

it('has the same placeholders in each language', () => {
  for (const { en, ...others } of Object.values(MESSAGES))
    for (const text of Object.values(others))
      expect(text.match(/\{\w+\}/g)?.sort()).toEqual(en.match(/\{\w+\}/g)?.sort());
});

it.each([
  [[], 'en-US', 'Europe/Berlin'],
  [[{ locale: 'de_AT', timeZone: 'Asia/Tokyo' }], 'de', 'Asia/Tokyo'],
  [
    [
      { locale: 'ja', timeZone: 'PST' },
      { locale: 'FR', timeZone: 'UTC' },
    ],
    'fr',
    'UTC',
  ],
  [[{ locale: {}, timeZone: '+01:00' }, { timeZone: 'Mars/Olympus' }], 'en-US', 'Europe/Berlin'],
])('takes the first usable locale and zone of %j', (preferences, locale, timeZone) => {
  expect(localize(CATALOG, preferences)).toEqual({ locale, timeZone });
});

describe('a question', () => {
  it.each([
    [orderId, 'the gift value (such as ORD-12345)'],
    [
      closed(z.int().min(1).max(8).describe('How many seats, if any.')),
      'how many seats (a whole number, from 1 to 8, such as 5)',
    ],
    [closed(z.enum(['a', 'b']).meta({ title: 'your plan' })), 'your plan (a or b)'],
    [
      quoted(
        z
          .string()
          .regex(/^\p{L}+$/u)
          .max(9)
          .meta({ examples: ['Leeds'] }),
      ),
      'the gift value (such as Leeds)',
    ],
    [
      money({ currency: 'USD', min: 1, max: 500, description: 'The refund' }),
      'the refund (from $1.00 to $500.00, such as $10.00)',
    ],
    [
      date({ min: 'P0D', max: 'P7D' }),
      'the gift value (from August 12, 2026 to August 19, 2026, such as August 19, 2026)',
    ],
    [time({ min: '09:00' }), 'the gift value (no earlier than 9:00 AM, such as 9:00 AM)'],
    [dateTime(), 'the gift value (such as March 14, 2030 at 2:30 PM UTC)'],
    [duration({ min: 'PT15M', max: 'PT2H' }), 'the gift value (from 15 minutes to 2 hours, such as 2 hours)'],
    [phone(), 'the gift value (such as +1 202 555 0143)'],
    [url({ hosts: ['a.example'] }), 'the gift value (a link to a.example, such as https://a.example/page)'],
  ])("names a field in the catalog's words, and says what fits (%#)", (giftValue, asked) => {
    expect(outcomeOf({ params: { giftValue } }, {}).message).toBe(`Please give ${asked}.`);
  });

  const params = { orderId, amount: money({ currency: 'EUR', min: 1, max: 2000 }), day: date({ optional: true }) };

  it("asks for every bad value at once, in the caller's language, and only offers an optional one", () => {
    const catalog = {
      ...CATALOG,
      messages: { de: { labels: { orderId: 'die Bestellnummer', 'act.amount': 'den Betrag' } } },
    };
    expect(outcomeOf({ params }, { orderId: 'ORD-1', amount: 3000 }, { catalog, locale: 'de' })).toMatchObject({
      missing: ['orderId', 'amount'],
      fields: [{ invalid: true }, { invalid: true }, { name: 'day', optional: true }],
      message: expect.stringContaining(
        'die Bestellnummer (zum Beispiel ORD-12345) und den Betrag (von 1,00 € bis 2.000,00 €',
      ),
    });
  });

  it('finds every bad field of a form', () => {
    const { fields } = outcomeOf({ params }, {});
    expect(invalidFields(fields, { orderId: ' ', amount: 0.5, day: '' }).map(({ name }) => name)).toEqual([
      'orderId',
      'amount',
    ]);
  });
});

it.each([
  ['requester', 'approval_required', 'en', 'Please confirm your request.'],
  ['boss', 'approval_required', 'en', 'Your request is waiting for approval.'],
  ['requester', 'approval_required', 'fr', 'Merci de confirmer votre demande.'],
  ['boss', 'policy_denied', 'es', 'Las normas no lo permiten.'],
  ['boss', 'not_permitted', 'es', 'No.'],
  ['boss', 'too_large', 'es', 'Hasta 32.000.'],
  ['boss', 'not_permitted', 'nl', "We can't carry out that request."],
])('words an approval by %s, at %s, for %s', (by, reason, locale, message) => {
  const messages = { es: { rejected: 'No.', policy_denied: 'Las normas no lo permiten.', too_large: 'Hasta {max}.' } };
  expect(outcomeOf({ approval: { by } }, {}, { catalog: { ...CATALOG, messages }, locale, reason }).message).toBe(
    message,
  );
});

it.each([
  [{ locales: [] }, 'the default first'],
  [{ locales: ['en_US'] }, 'is no language tag'],
  [{ locales: ['en-us'] }, "Write it 'en-US'"],
  [{ timeZone: 'PST' }, 'is no IANA zone'],
  [{ messages: { de: {} } }, "one of the catalog's locales"],
  [{ messages: { en: { unclaer: 'x' } } }, 'there is no such message'],
  [{ messages: { en: { ask: 'Give {field}' } } }, 'This message has {fields}'],
  [{ messages: { en: { labels: { nope: 'x' } } } }, 'no action has this parameter'],
])('names the fix for %j', (fields, fix) => expect(() => manifestOf({}, fields)).toThrow(fix));
