import type { Manifest, ParamManifest } from '../../core/manifest.ts';
import { approvalInWords, code, codes } from '../wording.ts';
import type { AuditedAction } from './audit.ts';
import { overlapsIn } from './overlap.ts';

export interface Warning {
  /** Its kind and what it is about, such as `free_text:add_note.text`. It stays the same from run to run. */
  readonly id: string;
  readonly text: string;
}

/** A pattern that takes this rules out next to nothing. */
const HOSTILE_TEXT = `a; <b> "$(c)" | {d}`;

function freeText(action: string, param: ParamManifest): Warning[] {
  const id = `free_text:${action}.${param.name}`;
  if (param.origin === 'free') {
    return [
      { id, text: `The model may write any text in ${code(param.name)}. The reason given: ${code(param.reason)}` },
    ];
  }
  const pattern = param.origin === 'quoted' && (param.schema.items ?? param.schema).pattern;
  if (!pattern || !new RegExp(pattern, 'u').test(HOSTILE_TEXT)) return [];
  return [
    { id, text: `The pattern ${code(pattern)} takes markup and shell syntax. Allow only the characters needed.` },
  ];
}

function openWrite({ id, effect, approval, openTo }: AuditedAction): Warning[] {
  if (effect === 'read' || openTo.length === 0) return [];
  const fix = 'Bind a parameter to the caller, or give that source a role without it.';
  const text = `It writes and needs ${approvalInWords(approval)}, and anyone can ask for it through ${codes(openTo)}. ${fix}`;
  return [{ id: `open_write:${id}`, text }];
}

export function warningsAbout(manifest: Manifest, actions: readonly AuditedAction[]): Warning[] {
  return [
    ...actions.flatMap(({ id, params }) => params.flatMap((param) => freeText(id, param))),
    ...actions.flatMap(openWrite),
    ...overlapsIn(manifest).map(([one, other]) => ({
      id: `overlap:${one.tool}+${other.tool}`,
      text: `The examples ${code(one.text)} and ${code(other.text)} are nearly the same. Reword or remove one.`,
    })),
  ];
}
