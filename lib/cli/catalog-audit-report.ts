import type { Audit, AuditedAction, IamGrant } from '../catalog/audit/audit.ts';
import type { Warning } from '../catalog/audit/warnings.ts';
import { approvalInWords, code, codes, originInWords } from '../catalog/wording.ts';
import type { ParamManifest, ValueSchema } from '../core/manifest.ts';
import type { Layout } from './review-layout.ts';

const MAX_VALUES_SHOWN = 12;

function row({ id, roles, effect, approval, openTo }: AuditedAction): string[] {
  return [code(id), codes(roles), effect, approval ? code(approval.by) : 'none', codes(openTo) || 'none'];
}

function bounds({ items, enum: values, pattern, maxLength, ...schema }: ValueSchema): string[] {
  if (items) return [`up to ${schema.maxItems} items`, ...bounds(items)];
  if (values) return [values.length > MAX_VALUES_SHOWN ? `one of ${values.length} values` : `one of ${codes(values)}`];
  const [least, most] = [schema.minimum ?? schema.exclusiveMinimum, schema.maximum ?? schema.exclusiveMaximum];
  if (most !== undefined) return [`between ${least} and ${most}`];
  return [...(maxLength ? [`up to ${maxLength} characters`] : []), ...(pattern ? [`matching ${code(pattern)}`] : [])];
}

function paramLine(param: ParamManifest): string {
  const limits = param.origin === 'caller' ? [] : bounds(param.schema);
  return `${code(param.name)} is ${[originInWords(param), ...limits].join(', ')}.`;
}

function grantLine({ actions, resources, condition }: IamGrant): string {
  return `IAM allows ${codes(actions)} on ${codes(resources)}${condition ? ` when ${code(condition)}` : ''}.`;
}

function details({ id, params, approval, iam }: AuditedAction, fallback?: string): string[] {
  const access = [
    ...iam.grants.map(grantLine),
    ...iam.unread.map((policy) => `IAM allows whatever this does, which is not in the template: ${code(policy)}`),
  ];
  return [
    ...(id === fallback ? ['It is the fallback, and runs without being chosen.'] : []),
    ...(approval ? [`It waits up to ${approval.expiresInSeconds} s for ${approvalInWords(approval)}.`] : []),
    ...(params.length > 0 ? params.map(paramLine) : ['It has no parameters.']),
    ...(access.length > 0 ? access : ['It has no IAM grants of its own.']),
  ];
}

export function auditReport(audit: Audit & { readonly accepted: readonly Warning[] }, layout: Layout): string[] {
  const { name, version, actions, fallback, rules, warnings, accepted } = audit;
  const counted = (heading: string, items: readonly string[]): string[] =>
    items.length > 0 ? layout.section(`${heading} (${items.length})`, items) : [];
  const warningLine = ({ id, text }: Warning): string => `${code(id)}: ${text}`;
  return [
    layout.title(`Catalog ${code(name)} ${version}`),
    ...layout.table([['Action', 'Roles', 'Effect', 'Approval', 'Unauthenticated sources'], ...actions.map(row)]),
    ...actions.flatMap((action) => layout.section(code(action.id), details(action, fallback))),
    '',
    'Every action can also load the release, use its own part of the ledger, and write logs and traces.',
    ...counted(
      'Policy rules',
      rules.map(({ text }) => code(text)),
    ),
    ...counted('Accepted warnings', accepted.map(warningLine)),
    ...(warnings.length > 0 ? counted('Warnings', warnings.map(warningLine)) : ['', 'No warnings.']),
  ];
}
