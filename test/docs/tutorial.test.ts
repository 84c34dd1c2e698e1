import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { chooses, startSelector } from '../../lib/testing.ts';

// The page's files are written out as a project, and its own test runs here.
const project = resolve('.action-selector/tutorial');
const catalog = `${project}/catalog`;
for (const [, code, name] of readFileSync('docs/tutorial.md', 'utf8').matchAll(
  /^```ts\n(\/\/ (\S+)\n[\s\S]*?)^```/gm,
)) {
  mkdirSync(dirname(`${project}/${name}`), { recursive: true });
  writeFileSync(`${project}/${name}`, code.replace("catalog: 'catalog'", `catalog: ${JSON.stringify(catalog)}`));
}
await import(`${project}/test/catalog.test.ts`);

describe('the test helpers', () => {
  let selector: Awaited<ReturnType<typeof startSelector>>;
  beforeAll(async () => {
    selector = await startSelector({ catalog });
  });
  afterAll(() => selector.close());

  const refund = (order?) => selector.run(`Refund $60 ${order}`, { model: chooses('refund', { amount: 60, order }) });

  it('expire a wait when the clock passes it, and leave the real clock alone', async () => {
    const [{ requestId }, before] = [await refund('sofa'), Date.now()];
    await selector.advanceClock('PT23H');
    expect(await selector.outcome(requestId)).toMatchObject({ status: 'awaiting_approval' });
    await selector.advanceClock('PT1H');
    expect(await selector.outcome(requestId)).toMatchObject({ reason: 'approval_expired' });
    expect(Date.now() - before).toBeLessThan(3_600_000);
    await expect(selector.advanceClock('30 days')).rejects.toThrow("such as 'PT2H' or 'P30D'");
  });

  it('withdraw a waiting request', async () => {
    expect(await selector.withdraw((await refund('sofa')).requestId)).toMatchObject({ reason: 'withdrawn' });
  });

  it('refuse a follow-up that the API would refuse', async () => {
    const { requestId } = await refund();
    await expect(selector.followUp(requestId, { amount: 1 })).rejects.toThrow('"amount" was not missing');
    expect(await selector.followUp(requestId, { order: 'A-1001' })).toMatchObject({ followsUp: requestId });
  });
});
