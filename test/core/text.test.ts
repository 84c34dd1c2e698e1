import { expect, it } from 'vitest';
import { showValue, unresolved } from '../../lib/core/values/kinds.ts';
import { normalized } from '../../lib/core/values/text.ts';
import { dateIn, wallClock } from '../../lib/core/values/times.ts';

it('keeps eight marks of a long run, and spells out no whole phrase', () => {
  expect(normalized(`x${'\u0301'.repeat(50)} and a long word`, 'NFD')).toBe(`x${'\u0301'.repeat(8)} and a long word`);
  expect(normalized('a\ufdfab', 'NFKC')).toBe('a\ufffdb');
});

it("writes a zone's date and time to the second", () => {
  expect(wallClock(Date.parse('2026-04-01T01:00:00.123Z'), 'Asia/Kolkata')).toBe('2026-04-01T06:30:00');
  expect(dateIn('2026-04-01T01:00:00Z', 'America/Los_Angeles')).toBe('2026-03-31');
});

it("writes a number the reader's way, with all its decimals", () => {
  expect(showValue(1234.56789, undefined, { locale: 'de', timeZone: 'UTC' })).toBe('1.234,56789');
});

it.each([
  [5400, { is: 'duration' }, 'PT5400S'],
  [1999, { is: 'money', minorUnits: 100 }, 19.99],
  ['soon', { is: 'duration' }, 'soon'],
  [7, { is: 'phone' }, 7],
  [7, undefined, 7],
])("gives a handler's %j of the kind %j back as a form has it", (value, kind, given) => {
  expect(unresolved(value, kind)).toBe(given);
});
