import { expect, it } from 'vitest';
import { alwaysWaits, approvalNeeded, onceRerouted } from '../../lib/core/approvals.ts';

const rule = (...needs) => ({ needs, expiresInSeconds: 60 });
const need = (by, count = 1, when?) => ({ by: [by], count, ...(when && { when }) });

it('needs what always holds and what holds now, with the highest count for the same roles', () => {
  const tiers = rule(need('requester'), need('boss', 2, 'large'), need('boss', 1, 'medium'), need('owner', 1, 'huge'));
  expect(approvalNeeded(tiers, (index) => index === 1 || index === 2)).toEqual(
    rule(need('requester'), need('boss', 2)),
  );
  expect(approvalNeeded(rule(need('boss', 1, 'large')), () => false)).toBeUndefined();
});

it('always waits if any one need has no condition', () => {
  const approvals = [rule(need('requester'), need('boss', 1, 'large')), rule(need('boss', 1, 'large')), undefined];
  expect(approvals.map((approval) => alwaysWaits({ approval }))).toEqual([true, false, false]);
});

it("puts the requester's one yes before a rerouted write", () => {
  const rerouted = (approval) => onceRerouted({ effect: 'once', approval }, approval);
  expect(rerouted(undefined)).toEqual({ by: 'requester', expiresInSeconds: 86_400 });
  expect(rerouted(rule(need('boss')))).toEqual(rule(need('requester'), need('boss')));
  expect(rerouted(rule(need('requester'), need('boss')))).toEqual(rule(need('requester'), need('boss')));
});
