import { languageOf } from '../../core/locales.ts';
import { type Manifest, own, proposedParams } from '../../core/manifest.ts';
import { MESSAGES } from '../../core/message-table.ts';
import { code } from '../wording.ts';
import type { Warning } from './warnings.ts';

/** Nobody writes 2026-03-14, so a date that must stand in the text as such is asked for every time. */
export function quotedDates({ actions }: Manifest): Warning[] {
  const fixes = { date: 'date()', time: 'time()', 'date-time': 'dateTime()', duration: 'duration()' };
  return Object.entries(actions).flatMap(([id, action]) =>
    proposedParams(action).flatMap(({ name, origin, schema }) => {
      const fix = origin === 'quoted' && own(fixes, (schema.items ?? schema).format ?? '');
      const text = `${code(name)} is taken only where the text has it in ISO 8601, and not from "14 March" or "tomorrow". Use ${code(fix)} in place of ${code('quoted()')}.`;
      return fix ? [{ id: `quoted_date:${id}.${name}`, text }] : [];
    }),
  );
}

export function untranslated({ locales = [], messages = {} }: Manifest): Warning[] {
  return locales
    .filter((locale) => !own(MESSAGES.ask, languageOf(locale)) && !own(messages, locale))
    .map((locale) => ({
      id: `untranslated:${locale}`,
      text: `No messages are shipped in ${code(locale)}, so its callers read English. Give them under ${code('messages')} in catalog.ts.`,
    }));
}
