import { expect, it } from 'vitest';
import { callerSourcesOf, isAtDesk, unknownKind, VERSION } from '../../lib/core/manifest.ts';

it('takes a version of three numbers, and nothing more', () => {
  const texts = ['0.0.0', '12.345.678', 'v1.0.0', '1.0.0-beta', '1.0', '01.0.0', '1.0.01', '1.0.x'];
  expect(texts.filter((text) => VERSION.test(text))).toEqual(['0.0.0', '12.345.678']);
});

it('says to upgrade on a kind that it does not know', () => {
  expect(() => unknownKind('new')).toThrow('Upgrade action-selector');
});

it('lets any one desk role to the desk, and nobody where there is none', () => {
  expect([isAtDesk({ desk: ['agent', 'boss'] }, ['boss']), isAtDesk({}, ['boss'])]).toEqual([true, false]);
});

it.each([
  [{ origin: 'caller', source: 'subject' }, ['subject']],
  [{ origin: 'path', base: '{claims.tenant}/{subject}' }, ['claims.tenant', 'subject']],
  [{ origin: 'quoted' }, []],
])('names what %j takes from the caller', (param, sources) => expect(callerSourcesOf(param)).toEqual(sources));
