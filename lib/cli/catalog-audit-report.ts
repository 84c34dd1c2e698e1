import type { Access, WayIn } from '../catalog/access.ts';
import type { Audit, AuditedAction } from '../catalog/audit/audit.ts';
import type { Warning } from '../catalog/audit/warnings.ts';
import {
  approvalInWords,
  code,
  codes,
  exceptionInWords,
  grantInWords,
  originInWords,
  wayInInWords,
} from '../catalog/wording.ts';
import { approvalNeeded, seatsOf } from '../core/approvals.ts';
import type { ParamManifest, ValueSchema } from '../core/manifest.ts';
import type { Layout } from './review-layout.ts';

const MAX_VALUES_SHOWN = 12;

function row({ id, roles, effect, approval, openTo }: AuditedAction): string[] {
  return [
    code(id),
    codes(roles),
    effect,
    approval
      ? seatsOf(approvalNeeded(approval, () => true))
          .map((seat) => seat.map(code).join(' or '))
          .join(', then ')
      : 'none',
    codes(openTo) || 'none',
  ];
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

function iamLines(holder: string, { grants, unread }: Access): string[] {
  return [
    ...grants.filter(({ to }) => to === holder).map((grant) => `IAM ${grantInWords(grant)}.`),
    ...unread
      .filter(({ to }) => to === holder)
      .map(({ policy }) => `IAM allows whatever this does, which is not in the template: ${code(policy)}`),
  ];
}

function details({ id, params, approval }: AuditedAction, { fallback, access }: Audit): string[] {
  const iam = iamLines(id, access);
  return [
    ...(id === fallback ? ['It is the fallback, and runs without being chosen.'] : []),
    ...(approval ? [`It waits up to ${approval.expiresInSeconds} s for ${approvalInWords(approval)}.`] : []),
    ...(params.length > 0 ? params.map(paramLine) : ['It has no parameters.']),
    ...(iam.length > 0 ? iam : ['It has no IAM grants of its own.']),
  ];
}

function wayInLine(wayIn: WayIn): string {
  const settings = Object.entries(wayIn.settings).map(([name, value]) => `${name} ${code(value)}`);
  return `${wayInInWords(wayIn)}${settings.length > 0 ? ` It has ${settings.join(', ')}.` : ''}`;
}

function otherGrants({ actions, access }: Audit): string[] {
  const holders = new Set([...access.grants, ...access.unread].map(({ to }) => to));
  return [...holders]
    .filter((holder) => !actions.some(({ id }) => id === holder))
    .flatMap((holder) => iamLines(holder, access).map((line) => `${code(holder)}: ${line}`));
}

export function auditReport(audit: Audit & { readonly accepted: readonly Warning[] }, layout: Layout): string[] {
  const { name, version, actions, access, rules, warnings, accepted } = audit;
  const counted = (heading: string, items: readonly string[]): string[] =>
    items.length > 0 ? layout.section(`${heading} (${items.length})`, items) : [];
  const warningLine = ({ id, text }: Warning): string => `${code(id)}: ${text}`;
  return [
    layout.title(`Catalog ${code(name)} ${version}`),
    ...layout.table([['Action', 'Roles', 'Effect', 'Approval', 'Unauthenticated sources'], ...actions.map(row)]),
    ...actions.flatMap((action) => layout.section(code(action.id), details(action, audit))),
    '',
    'Every action can also load the release, use its own part of the ledger, and write logs and traces.',
    ...counted('Ways in', access.waysIn.map(wayInLine)),
    ...counted('Other grants', otherGrants(audit)),
    ...counted('Exceptions to prove', access.exceptions.map(exceptionInWords)),
    ...counted(
      'Policy rules',
      rules.map(({ text }) => code(text)),
    ),
    ...counted('Accepted warnings', accepted.map(warningLine)),
    ...(warnings.length > 0 ? counted('Warnings', warnings.map(warningLine)) : ['', 'No warnings.']),
  ];
}
