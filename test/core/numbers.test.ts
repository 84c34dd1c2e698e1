import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { amountsIn } from '../../lib/core/values/amounts.ts';
import { formatMoney, minorUnitsIn, toMinorUnits } from '../../lib/core/values/money.ts';
import { readNumbers } from '../../lib/core/values/numbers.ts';

const numbersIn = (text, locale = 'en') => readNumbers(text, locale).stated.flatMap(({ values }) => values);

// Each row lists all that its text states, so a fragment fails it as a miss does.
const TEXTS = {
  en: [
    ['send 5, please', 5],
    ['No.5', 5],
    ['well...5', 5],
    ['it is −5 outside', -5],
    ['-$5', -5],
    ['$.50', 0.5],
    ['1,234.50', 1234.5],
    ['1.234,50', 1234.5],
    ['1,250', 1250],
    ['1.250', 1.25],
    ['12,50 €', 12.5],
    ['0,250', 0.25],
    ["CHF 12'000", 12_000],
    ['Rs 2,50,000', 250_000],
    ['12 500 €', 12_500],
    ['12\u202f500,25', 12_500.25],
    ['حوّل ٢٥٠ ريال', 250],
    ['١٢٬٥٠٠٫٥', 12_500.5],
    ['५००', 500],
    ['请退款3万元', 30_000],
    ['3万5千円', 35_000],
    ['2.5k', 2500],
    ['1.1k', 1100],
    ['15 k€', 15_000],
    ['$1.2M', 1.2e6],
    ['5 m of cable', 5],
    ['£3bn', 3e9],
    ['4 million', 4e6],
    ['3 lakh', 3e5],
    ['five grand', 5000],
    ['the Grand Hotel'],
    ['5 hundred and 20', 520],
    ['50EUR', 50],
    ['USD50', 50],
    ['20GB', 20],
    ['a 3-day pass', 3],
    ['2x the blue', 2],
    ['x2', 2],
    ['floor 07', 7],
    ['1½', 1.5],
    ['1 1/2 cups', 1.5],
    ['3-5 nights', 3, 5],
    ['10001,10002', 10_001, 10_002],
    ['1,2,3', 1, 2, 3],
    ['ORD-10001'],
    ['B12'],
    ['4f3a'],
    ['1e5'],
    ['10²'],
    ['5@example.com'],
    ['2026-03-14'],
    ['17:05'],
    ['10.0.0.1'],
    ['Two tickets', 2],
    ['a two-bedroom flat', 2],
    ['twenty one', 21],
    ['the twenty-first'],
    ['someone, no-one'],
    ['four hundred and seventy', 470],
    ['a thousand pounds', 1000],
    ['eleven hundred and ten bucks', 1110],
    ['one thousand, two hundred and six', 1206],
    ['two million five hundred thousand', 2.5e6],
    ['between four hundred and five hundred', 400, 500],
    ['one thousand and two thousand', 1000, 2000],
    ['two and three', 2, 3],
    ['one, two, three', 1, 2, 3],
    ['a thousand 3 days ago', 1000, 3],
    ['two and a half', 2.5],
    ['half a million', 5e5],
    ['a million and a half', 1.5e6],
    ['two half-day passes', 2, 0.5],
    ['two and a half thousand', 2500],
    ['a quarter of a million', 250_000],
    ['two dozen', 24],
    ['half a dozen', 6],
    ['two point five million', 2.5e6],
    ['zero point zero five', 0.05],
    ['three point twenty-five', 3.25],
    ['minus five', -5],
    ['twelve fifty', 12.5, 1250],
    ['twelve dollars and fifty cents', 12.5],
    ['12€50', 12.5],
    ['50 euros 10 days ago', 50, 10],
    ['$20 10 times', 20, 10],
    ['2 $5 cards', 2, 5],
    ['$5-$10', 5, 10],
    ['six cents', 6],
    ['50 cents', 50],
    ['at once, on 5 Sept', 5],
    ['dos entradas', 2],
    ['cent euros', 100],
  ],
  es: [
    ['1.250', 1250],
    ['1,250', 1.25],
    ['once entradas', 11],
    ['veintiún días', 21],
    ['treinta y cinco', 35],
    ['cuatrocientas setenta', 470],
    ['ciento uno', 101],
    ['mil cien', 1100],
    ['dos mil quinientos', 2500],
    ['5 mil', 5000],
    ['dos millones y medio', 2.5e6],
    ['medio millón', 5e5],
    ['tres mil millones', 3e9],
    ['dos coma cinco', 2.5],
    ['doce euros con cincuenta', 12.5],
    ['al menos cinco', 5],
    ['menos cinco', -5],
    ['dos y tres', 2, 3],
  ],
  de: [
    ['1,659 € pro Liter', 1.659],
    ['1.250,- €', 1250],
    ['elf Karten', 11],
    ['Vierhundertsiebzig', 470],
    ['zweitausendfünfhundertdreiundzwanzig', 2523],
    ['hundertundeins', 101],
    ['dreissig', 30],
    ['das Jahrhundert'],
    ['fünfundzwanzig', 25],
    ['fuenfundzwanzig', 25],
    ['eine halbe Million', 5e5],
    ['zweieinhalb', 2.5],
    ['anderthalb Millionen', 1.5e6],
    ['2,5 Mio. Euro', 2.5e6],
    ['eine Billion', 1e12],
    ['zwölf Euro fünfzig', 12.5],
    ['drei Komma fünf', 3.5],
  ],
  fr: [
    ['1.250', 1250],
    ['1 250,5', 1250.5],
    ['quatre-vingt-dix-sept', 97],
    ['quatre vingts', 80],
    ['soixante et onze', 71],
    ['vingt et une nuits', 21],
    ['six cents', 600],
    ['mille deux cent trente', 1230],
    ['septante-cinq', 75],
    ["deux millions d'euros", 2e6],
    ['un demi-million', 5e5],
    ['douze euros cinquante', 12.5],
    ['au moins sept', 7],
    ['un grand lit', 1],
    ['2 M€', 2e6],
  ],
};

describe.each(Object.entries(TEXTS))('a text in the locale %s', (locale, rows) => {
  it.each(rows)('%j states its numbers whole', (text, ...values) => {
    expect(numbersIn(text, locale)).toEqual(values);
  });
});

it.each(['en-US', 'en-GB', 'es-ES', 'es-MX', 'de-DE', 'fr-FR', 'fr-BE'])('reads any number of %s', async (locale) => {
  const { toCardinal } = await import(`n2words/${locale}`);
  const numbers = fc.oneof(fc.nat(2000), fc.nat(999_999_999));
  const property = fc.property(numbers, (value) => {
    expect(numbersIn(`(${toCardinal(value)})`, locale)).toEqual([value]);
    expect(numbersIn(`(${(value / 100).toLocaleString(locale)})`, locale)).toEqual([value / 100]);
  });
  fc.assert(property, { seed: 14, numRuns: 300 });
});

describe('an amount', () => {
  it.each([
    ['USD', 'refund $12.50', 12.5],
    ['USD', 'US$5, 6 USD, usd 7 and 8 US dollars', 5, 6, 7, 8],
    ['USD', '20 bucks', 20],
    ['USD', 'I paid $80, refund 50 please', 80, 50],
    ['USD', 'send 1.5k to Ana', 1500],
    ['USD', '50 cents', 0.5],
    ['USD', 'refund €50'],
    ['USD', '50 euros'],
    ['USD', 'CA$50'],
    ['USD', '$50 CAD'],
    ['USD', '50 Canadian dollars'],
    ['USD', '50 pesos'],
    ['USD', 'R$ 50'],
    ['USD', 'send 50 in euros'],
    ['USD', '50 SEK'],
    ['USD', '$5 or €6', 5],
    ['USD', 'to 42 Elm St'],
    ['USD', 'order 10001, #7, 5% and 20GB'],
    ['USD', '3 nights from the 10th'],
    ['USD', 'NY 10001'],
    ['EUR', 'Virez 12 500 €', 12_500],
    ['EUR', "deux millions d'euros", 2e6],
    ['EUR', '50 Euro bitte', 50],
    ['EUR', '$50'],
    ['CAD', '$5, C$6 and 7 dollars canadiens', 5, 6, 7],
    ['GBP', '£5 and 6 quid', 5, 6],
    ['CNY', '请退款3万元', 30_000],
    ['INR', 'Rs. 2,50,000', 250_000],
    ['SAR', 'حوّل ٢٥٠ ريال', 250],
    ['CHF', "Bitte CHF 12'000 senden", 12_000],
  ])('of %s in %j', (currency, text, ...amounts) => {
    expect(amountsIn(readNumbers(text, 'en'), currency).flatMap(({ values }) => values)).toEqual(amounts);
  });

  it.each([
    [19.99, 'USD', 1999],
    [1.005, 'USD', undefined],
    [1.005, 'KWD', 1005],
    [500, 'JPY', 500],
    [0.5, 'JPY', undefined],
  ])('of %d %s is %s minor units', (major, currency, minor) => {
    expect(toMinorUnits(major, minorUnitsIn(currency))).toBe(minor);
  });

  it("is shown the locale's way", () => {
    expect(formatMoney(125_050, 'EUR', 'de')).toBe('1.250,50\u00a0€');
  });
});
