import * as z from 'zod';
import type { Outcome } from '../../core/outcome.ts';
import type { Route } from './route.ts';
import { ProblemDetails } from './schemas.ts';

const ON_ANY_ROUTE = { 401: 'The token is missing, expired or forged.', 503: 'A service failed. Send it again.' };
const WITH_A_BODY = {
  400: 'The body is not the JSON that this route takes.',
  413: 'The body or its text is too large.',
};

function jsonSchema(schema: z.ZodType): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

function operation(path: string, route: Route): object {
  const { operationId, summary, body, parameters = [], reply, statuses } = route;
  const responses = Object.entries({ ...ON_ANY_ROUTE, ...(body && WITH_A_BODY), ...statuses }).map(
    ([status, description]) => {
      const content =
        Number(status) < 400
          ? { 'application/json': { schema: jsonSchema(reply) } }
          : { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } };
      return [status, { description, content }];
    },
  );
  return {
    operationId,
    summary,
    parameters: [
      ...(path.includes('{id}') ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : []),
      ...parameters.map((parameter) => ({ ...parameter, schema: jsonSchema(parameter.schema) })),
    ],
    requestBody: body && { required: true, content: { 'application/json': { schema: jsonSchema(body) } } },
    responses: Object.fromEntries(responses),
  };
}

/** The API's description, made from the schemas that validate its input. */
export function openApiDocument(routes: Readonly<Record<string, Route>>, catalog: Outcome['catalog']): object {
  const paths: Record<string, object> = {};
  for (const [key, route] of Object.entries(routes)) {
    const [method = '', path = ''] = key.split(' ');
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation(path, route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: `The ${catalog.name} action selector`, version: catalog.version },
    security: [{ bearer: [] }],
    paths,
    components: {
      schemas: { Problem: jsonSchema(ProblemDetails) },
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
    },
  };
}
