import type { Values } from '../../core/request.ts';
import type { CatalogView } from '../../local/playground/views.ts';
import type { Asker } from '../../local/stack.ts';

/** The caller as the form holds it. */
export interface CallerDraft {
  readonly role: string;
  readonly subject: string;
  readonly claims: Readonly<Record<string, string>>;
  /** JSON, which may be half typed. */
  readonly facts: string;
  readonly verified: boolean;
}

export function sampleDraft({ sampleCaller }: CatalogView): CallerDraft {
  const { role, subject, claims = {}, facts = {} } = sampleCaller;
  return { role, subject, claims, facts: JSON.stringify(facts, null, 2), verified: true };
}

export function withRole(caller: CallerDraft, role: string, { sampleCaller }: CatalogView): CallerDraft {
  return { ...caller, role, subject: role === sampleCaller.role ? sampleCaller.subject : `${role}-1` };
}

export function askerOf({ role, subject, claims, facts, verified }: CallerDraft): Asker {
  const given = Object.entries(claims).filter(([, value]) => value !== '');
  return {
    subject: subject.trim(),
    roles: [role],
    claims: Object.fromEntries(given),
    facts: readFacts(facts),
    verified,
  };
}

function readFacts(text: string): Values {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Error(`The facts are not valid JSON: ${(error as Error).message}`);
  }
}
