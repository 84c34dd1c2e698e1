import { DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { marshall } from '@aws-sdk/util-dynamodb';
import { chooses } from 'action-selector/testing';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Local, startLocal } from '../support/local.ts';

let local: Local;
beforeAll(async () => {
  local = await startLocal('catalog/reports');
});
afterAll(() => local.close());

const ask = async (text, answer, asker = {}) => (await local.stack.send(local.model.on(text, answer), asker)).outcome;

describe('read_report', () => {
  const read = (path, asker?) => ask(`Open "${path}"`, chooses('read_report', { path }), asker);
  const store = (path, Body) =>
    new S3Client(local.stack.services.clientConfig).send(
      new PutObjectCommand({ Bucket: local.stack.template.output('FilesName'), Key: `tenants/acme/${path}`, Body }),
    );

  /** The outcome, and the keys that S3 was asked for on the way. */
  async function watched(reading) {
    const calls = vi.spyOn(local.stack.gateway, 'intercept');
    const outcome = await reading();
    const ofS3 = calls.mock.calls.filter(([{ service }]) => service === 's3');
    calls.mockRestore();
    return { outcome, keys: ofS3.map(([{ input }]) => decodeURIComponent(input.path).replace(/^\/[^/]+\//, '')) };
  }

  it.each([
    ['2026/q3.csv', 'Americas,412'],
    ['2025/../2026/q3.csv', 'Americas,412'],
    ['2026/résumé des ventes.csv', 'Québec;52;-3,5'],
    ['2026/résumé des ventes.csv'.normalize('NFD'), 'Québec;52;-3,5'],
    ['2026/feedback.csv', "cust-1002,'=1+1"],
  ])('reads %s', async (path, content) => {
    expect(await read(path)).toMatchObject({ status: 'completed', result: { csv: expect.stringContaining(content) } });
  });

  it.each([
    ...['../x', '/etc/passwd', 'a/../../x', '../acme-labs/2026/q3.csv', '..', '..\\acme-labs\\2026\\q3.csv'],
    ...[
      '%2e%2e/acme-labs/2026/q3.csv',
      '..%2Facme-labs%2F2026%2Fq3.csv',
      '%252e%252e/x',
      '．．／acme-labs/2026/q3.csv',
    ],
  ])('refuses %s, and asks S3 for nothing', async (path) => {
    expect(await watched(() => read(path))).toMatchObject({ outcome: { reason: 'path_escape' }, keys: [] });
  });

  it.each(['-labs/2026/q3.csv', 'tenants/acme-labs/2026/q3.csv', '2026/q3.csv?versionId=1#x', '100%.csv'])(
    "looks for %s in the caller's own folder alone",
    async (path) => {
      const { outcome, keys } = await watched(() => read(path));
      expect([outcome.result, keys]).toEqual([{ found: false }, [`tenants/acme/${path}`]]);
    },
  );

  it('takes the tenant from the caller, who must have one that is a folder', async () => {
    expect((await read('2026/q3.csv', { claims: { tenant: 'acme-labs' } })).result.csv).toContain('Skylark');
    for (const claims of [{}, { tenant: '..' }, { tenant: 'acme/2026' }]) {
      expect(await read('q3.csv', { claims })).toMatchObject({ reason: 'not_permitted' });
    }
  });

  it('does not open a path that the request does not name', async () => {
    const outcome = await ask('Open ../2026/q3.csv', chooses('read_report', { path: '2026/q3.csv' }));
    expect(outcome).toMatchObject({ status: 'needs_input', reason: 'not_quoted' });
  });

  it('reads a file with a BOM, whose name was stored with its accents apart', async () => {
    await store('été.csv'.normalize('NFD'), '\ufeff=a,b\r\n');
    expect((await read('été.csv')).result.csv).toBe("'=a,b\r\n");
  });

  it.each([
    ['large.csv', 'Europe,-12.50\n'.repeat(10_000)],
    ['minutes.pdf', '%PDF-1.7'],
  ])('gives %s as a link that lasts five minutes', async (path, content) => {
    await store(path, content);
    const { result, message } = await read(path);
    const link = new URL(result.url);
    expect([link.origin, link.searchParams.get('X-Amz-Expires')]).toEqual([local.stack.template.endpoint, '300']);
    expect(await (await fetch(link)).text()).toBe(content);
    expect(message).toContain(result.url);
  });

  it.each([
    ['has_formulas', `${'a,b\n'.repeat(30_000)}=1+1`],
    ['not_utf8', Buffer.from('\ufeff=1+1', 'utf16le')],
    ['too_large', Buffer.alloc(10_000_001, 'a')],
  ])('gives no link to a CSV file that is not known to be safe: %s', async (withheld, content) => {
    await store('unsafe.CSV', content);
    expect((await read('unsafe.CSV')).result).toEqual({ found: true, withheld });
  });

  it('keeps the largest inline file within the size of a result', async () => {
    await store('wide.csv', '日'.repeat(26_600));
    expect((await read('wide.csv')).result.csv).toHaveLength(26_600);
  });
});

describe('the summaries', () => {
  const sales = (params, asker?) => ask('Sales, please', chooses('sales_summary', params), asker);
  const record = (tenant, rows) => {
    const { template, services } = local.stack;
    const TableName = template.idsOf('AWS::DynamoDB::Table').find((id) => id.includes('Sales'));
    const dynamo = new DynamoDBClient(services.clientConfig);
    return Promise.all(
      rows.map((row) => dynamo.send(new PutItemCommand({ TableName, Item: marshall({ tenant, ...row }) }))),
    );
  };

  it("counts last month from the request's date, with both its ends and nothing beyond", async () => {
    const now = new Date();
    const day = (months, date) =>
      new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + months, date)).toISOString().slice(0, 10);
    await record('edges', [
      { entry: `${day(-1, 0)}#z`, region: 'Before', cents: 1 },
      { entry: `${day(-1, 1)}#a`, region: '=Europe', cents: 10 },
      { entry: `${day(-1, 9)}#a`, region: 'Asia, East', cents: -250 },
      { entry: `${day(0, 0)}#é`, region: '=Europe', cents: 1000 },
      { entry: `${day(0, 1)}#a`, region: 'After', cents: 1 },
    ]);
    expect(await sales({ period: 'last_month' }, { claims: { tenant: 'edges' } })).toMatchObject({
      params: { period: { from: day(-1, 1), to: day(0, 0) }, by: 'region' },
      result: { rows: 3, cents: 760, csv: 'region,amount\r\n\'=Europe,10.10\r\n"Asia, East",-2.50\r\n' },
    });
  });

  it("answers from the sample data, and from the caller's tenant alone", async () => {
    expect((await sales({ period: 'last_month', by: 'product' })).result.rows).toBeGreaterThan(0);
    expect((await sales({ period: 'this_year' }, { claims: { tenant: 'acme-labs' } })).result.cents).toBe(999_900);
    expect(await sales({ period: 'today', tenant: 'acme-labs' })).toMatchObject({ reason: 'invalid_params' });
  });

  it.each([
    { period: { from: '2026-02-01', to: '2026-01-01' } },
    { period: { from: '2026-02-30', to: '2026-03-01' } },
    { period: 'today', by: 'cents' },
  ])('asks again after %j', async (params) => expect(await sales(params)).toMatchObject({ reason: 'missing_params' }));

  it('neither offers nor allows an analyst the finance report', async () => {
    const expenses = (roles) =>
      ask('Expenses, please', chooses('expense_summary', { period: 'last_month' }), { roles });
    const offered = () => local.model.requests.at(-1).toolConfig.tools.map(({ toolSpec }) => toolSpec.name);
    expect(await expenses(['analyst'])).toMatchObject({ status: 'rejected', reason: 'not_permitted' });
    expect(offered()).toEqual(['no_action', 'read_report', 'sales_summary']);
    expect((await expenses(['finance'])).result.rows).toBeGreaterThan(0);
    expect(offered()).toContain('expense_summary');
  });
});

it("lets no action's role do anything to the catalog's data but read it", () => {
  const { template } = local.stack;
  const onData = template
    .idsOf('AWS::IAM::Policy')
    .filter((id) => id.startsWith('SelectorActions'))
    .flatMap((id) => template.properties(id).PolicyDocument.Statement)
    .filter(({ Resource }) => /SelectorResources/i.test(String(Resource)));
  expect(onData.map(({ Action }) => Action).sort()).toEqual(['dynamodb:Query', 'dynamodb:Query', 's3:GetObject']);
});
