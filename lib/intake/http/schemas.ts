import * as z from 'zod';
import { REASONS } from '../../core/outcome.ts';
import { MAX_TEXT_LENGTH } from '../../core/request.ts';

const values = z.record(z.string(), z.unknown());

export const NewRequest = z.object({
  // zod's own limit would count UTF-16 units, so the route checks the length.
  text: z.string().meta({ maxLength: MAX_TEXT_LENGTH, description: 'What the caller wants, in their own words.' }),
  locale: z
    .unknown()
    .optional()
    .meta({ type: 'string', description: "One of the catalog's. By default, the token's `locale`." }),
  timeZone: z
    .unknown()
    .optional()
    .meta({ type: 'string', description: "An IANA name. By default, the token's `zoneinfo`." }),
});

export const Input = z.object({ params: values.describe('A value for each name in `missing`.') });

export const ApprovalAnswer = z
  .looseObject({
    approve: z.boolean(),
    digest: z
      .string()
      .optional()
      .describe('The digest from the list, to refuse the answer if it is for anything else.'),
    note: z.string().max(1000).optional().describe('Why, for the record.'),
  })
  .describe('Any other field must be as `GET /approvals` listed it. An answer can change nothing.');

export const IdempotencyKey = z.string().min(1).max(255).optional();

export const Cursor = z.string().max(100).optional();

const field = z.object({
  name: z.string(),
  schema: values.describe('JSON Schema.'),
  prefix: z.string().optional(),
  optional: z.literal(true).optional().describe('It was not given, and may be left out again.'),
  invalid: z.literal(true).optional().describe('A value was given, and does not fit.'),
  kind: values.optional().describe('`is` names it: money, phone, url, date, time, dateTime or duration.'),
  earliest: z.string().optional(),
  latest: z.string().optional(),
  timeZone: z.string().optional().describe('The zone of a date and time with no offset.'),
  region: z.string().optional().describe('The country of a phone number with no +.'),
  options: z
    .array(z.object({ value: z.string(), label: z.string() }))
    .optional()
    .describe('For a pick. Answer with a `value`, or a list of them where the schema is an array.'),
  more: z.int().optional().describe('How many options are not listed. An answer may name one of those.'),
});

export const Outcome = z.object({
  requestId: z.string(),
  status: z.enum(Object.keys(REASONS)),
  reason: z.enum(Object.values(REASONS).flat()),
  action: z.string().optional(),
  params: values.optional(),
  result: z.unknown().optional(),
  missing: z.array(z.string()).optional(),
  fields: z.array(field).optional(),
  preview: z.string().optional().describe('What will happen, while it waits for a yes.'),
  code: z.string().optional().describe("The action's own code for why it declined."),
  roomAt: z.string().optional().describe('When the limit that was reached has room again.'),
  message: z.string(),
  catalog: z.object({ name: z.string(), version: z.string() }),
  source: z.string().optional().describe('Where it came from: `api`, `queue:ID` or `webhook:ID`.'),
  ticketId: z.string().optional(),
  echo: values.optional().describe('What its channel gave with it, to find the thread again.'),
  followsUp: z.string().optional(),
  resolution: z.enum(['happened', 'did_not_happen']).optional(),
});

export const Approval = z.object({
  requestId: z.string(),
  text: z.string(),
  requester: z.object({
    subject: z.string(),
    verified: z.boolean().describe('If false, anyone may have given this name, an approver included.'),
  }),
  action: z.string(),
  params: values.describe('What the handler will get. A character that cannot be seen is spelt out, as in `\\u202e`.'),
  preview: z.string().optional().describe('What will happen, from what the lookup found.'),
  approvedBy: z.array(z.string()).optional().describe('Who has said yes so far.'),
  stillNeeded: z
    .array(z.array(z.string()))
    .optional()
    .describe('Where more than one yes is needed: for each, yours first, the roles that may give it.'),
  digest: z.string(),
  expiresAt: z.string(),
});

export const Approvals = z.object({
  approvals: z.array(Approval),
  next: z.string().optional().describe('Send it as `after` for the next page.'),
});

export const Answered = z.object({ requestId: z.string(), approved: z.boolean() });

export const Actions = z.object({
  catalog: Outcome.shape.catalog,
  actions: z.array(
    z.object({
      id: z.string(),
      description: z.string(),
      examples: z.array(z.string()),
      needsApproval: z.boolean(),
      params: z.array(field.extend({ required: z.boolean() })),
    }),
  ),
});

export const ProblemDetails = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  errors: z
    .array(z.object({ name: z.string(), message: z.string() }))
    .optional()
    .describe('Each bad field of a form.'),
});
