import type * as z from 'zod';
import type { Preference } from '../../core/locales.ts';
import type { Caller } from '../../core/request.ts';
import type { Releases } from '../../store/releases.ts';
import type { IntakeServices } from '../intake.ts';
import type { ApiSource } from './callers.ts';
import { Problem, type Reply } from './problem.ts';

/** The API's routes, as API Gateway names them. They stand apart so that the construct need not load their handlers. */
export const ROUTE_KEYS = [
  'POST /requests',
  'GET /requests/{id}',
  'POST /requests/{id}/input',
  'POST /requests/{id}/withdraw',
  'GET /approvals',
  'POST /approvals/{id}',
  'GET /actions',
  'GET /openapi.json',
] as const;

export type RouteKey = (typeof ROUTE_KEYS)[number];

export interface ApiServices extends IntakeServices {
  readonly apiSource: ApiSource;
  readonly releases: Releases;
  /** The deployed release's id. */
  readonly release: string;
  /** Absent for no limit. */
  readonly maxWaitingCalls?: number;
}

/** One authenticated call, and the services that answer it. */
export interface Call<Body = unknown> {
  readonly caller: Caller;
  /** The locale and the zone in the caller's token. */
  readonly preference?: Preference;
  /** The `{id}` in the path. */
  readonly id: string;
  readonly body: Body;
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly query: Readonly<Record<string, string | undefined>>;
  readonly services: ApiServices;
}

/** A route's handler beside what the OpenAPI document says of it. */
export interface Route<Body = unknown> {
  readonly operationId: string;
  readonly summary: string;
  readonly body?: z.ZodType<Body>;
  readonly parameters?: readonly { name: string; in: 'header' | 'query'; description: string; schema: z.ZodType }[];
  readonly reply: z.ZodType;
  /** What each status means here, besides those that any route can give. */
  readonly statuses: Readonly<Record<number, string>>;
  handle(call: Call<Body>): Promise<Reply>;
}

export function parseInput<T>(schema: z.ZodType<T>, value: unknown, name: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map(({ path, message }) => `${path.join('.') || name}: ${message}`);
  throw new Problem(400, `${causes.join('; ')}. GET /openapi.json describes the input.`);
}
