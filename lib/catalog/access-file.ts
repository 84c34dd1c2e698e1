import { existsSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { canonicalJson } from '../core/digest.ts';
import { UsageError } from '../usage-error.ts';
import { type Access, additionsTo, NO_ACCESS, TRUST, type WayIn } from './access.ts';
import { RESTORE, readLocked } from './lock.ts';

/** The access that the catalog's own folder sets up, and what the app adds to it in each environment. */
export interface AccessFile extends Access {
  readonly format: 1;
  readonly environments?: Readonly<Record<string, Access>>;
}

const text = z.string();
const flag = z.literal(true).optional();
const trust = z.enum(Object.keys(TRUST) as WayIn['trust'][]);
const access = z.strictObject({
  waysIn: z.array(
    z.strictObject({ name: text, channel: text, roles: z.array(text), trust, settings: z.record(text, z.unknown()) }),
  ),
  grants: z.array(
    z.strictObject({ to: text, action: text, on: text, when: z.unknown().optional(), deny: flag, outside: flag }),
  ),
  unread: z.array(z.strictObject({ to: text, policy: text })),
  exceptions: z.array(z.strictObject({ rule: text, on: text, reason: text })),
  shadowed: z.array(z.strictObject({ action: text })).default([]),
});
const ACCESS_FILE = access.extend({ format: z.literal(1), environments: z.record(text, access).optional() });

/** NAME.access.json goes with NAME.lock.json. */
export const accessFileBeside = (lockFile: string): string => lockFile.replace(/(\.lock)?(\.json)?$/, '.access.json');

/** Gives nothing if there is no such file, as in a project that has never locked its access. */
export function readAccessFile(file: string): AccessFile | undefined {
  if (!existsSync(file)) return undefined;
  const { data, error } = ACCESS_FILE.safeParse(readLocked(file));
  const [fault] = error?.issues ?? [];
  if (fault) throw new UsageError(`${file} is damaged at /${fault.path.join('/')}: ${fault.message}. ${RESTORE}`);
  return data;
}

/** The file for a catalog's access. Each environment of `apps` is recorded anew, and the others stay as they were. */
export function updatedAccessFile(
  locked: AccessFile | undefined,
  catalog: Access,
  apps: ReadonlyMap<string, Access>,
): AccessFile {
  const added = [...apps].map(([environment, app]) => [environment, additionsTo(catalog, app)] as const);
  const environments = [...new Map([...Object.entries(locked?.environments ?? {}), ...added])].filter(
    ([, additions]) => !isDeepStrictEqual(additions, NO_ACCESS),
  );
  return { format: 1, ...catalog, environments: environments.length ? Object.fromEntries(environments) : undefined };
}

export function writeAccessFile(file: string, content: AccessFile): void {
  writeFileSync(file, `${canonicalJson(content, 2)}\n`);
}
