import { meansCurrency, namesCurrency } from './currencies.ts';
import type { Numbers, StatedNumber } from './numbers.ts';
import { setOf } from './text.ts';

/** A number with no currency is an amount only before one of these. Before any other word, it counts that thing. */
const AFTER_AMOUNT = setOf(`
  please pls plz thanks to for from on in into at by with of off back and or but so as if because that which is was
  it i now today tomorrow yesterday tonight asap instead only each every per a an the more less total last this next
  refund credit deposit transfer payment charge fee limit
  al para por de del desde en con y o pero que hoy ahora manana mas menos gracias
  bitte auf fur von vom aus nach zu zum zur zuruck und oder aber heute jetzt morgen danke uberweisen erstatten senden
  svp stp s merci au aux pour sur vers du depuis et ou mais demain maintenant aujourd
`);

/** After one of these, a number names something. */
const LABELS = setOf(`
  order ticket invoice account card room flat apt apartment suite unit floor no nr number id ref reference code zip
  item line page table seat flight ending january february march april june july august september october november
  december pedido factura cuenta habitacion numero piso bestellung rechnung konto zimmer nummer commande facture
  compte chambre
`);

const formatOf = (currency: string, locale = 'en'): Intl.NumberFormat =>
  new Intl.NumberFormat(locale, { style: 'currency', currency });

/** How many minor units make a major one: 100 for the dollar, and 1 for the yen. */
export const minorUnitsIn = (currency: string): number =>
  10 ** (formatOf(currency).resolvedOptions().maximumFractionDigits as number);

/** Whole minor units, or nothing for an amount finer than that. */
export function toMinorUnits(major: number, perMajor: number): number | undefined {
  const minor = Math.round(major * perMajor);
  return Number.isSafeInteger(minor) && minor / perMajor === major ? minor : undefined;
}

/** An amount in minor units, as the locale writes it. */
export function formatMoney(minorUnits: number, currency: string, locale: string): string {
  return formatOf(currency, locale).format(minorUnits / minorUnitsIn(currency));
}

/** The text's numbers that can be amounts of this currency, in major units. */
export function amountsIn({ text, tokens, stated }: Numbers, currency: string): StatedNumber[] {
  const isOurs = meansCurrency(currency);
  const namesAnother = tokens.some((token) => namesCurrency(token) && !isOurs(token));
  return stated.flatMap((number) => {
    if (number.currency.length > 0) return number.currency.every(isOurs) ? [number] : [];
    if (namesAnother) return [];
    if (number.isMinor) return [{ ...number, values: number.values.map((value) => value / 100) }];
    return isSomethingElse(text, number) ? [] : [number];
  });
}

function isSomethingElse(text: string, { values, before, first, after, end }: StatedNumber): boolean {
  // "The blue one" and "half of it".
  if (!first.values && values.every((value) => value <= 1)) return true;
  if (/[#°] ?$/.test(first.gap) || /^ ?[%°]/.test(text.slice(end, end + 2))) return true;
  if (before && /^[.:]? ?$/.test(first.gap) && LABELS.has(before.word)) return true;
  // A state and its ZIP code.
  if (/^[A-Z]{2}$/.test(before?.written ?? '') && /^\d{5}$/.test(first.written)) return true;
  if (!after || !/^[ -]?$/.test(after.gap)) return false;
  return after.gap !== ' ' || !AFTER_AMOUNT.has(after.word);
}
