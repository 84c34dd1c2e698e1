import { expect, it, vi } from 'vitest';
import { connectLog } from '../../lib/store/services.ts';

it('logs an error whose causes form a loop', () => {
  const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const error = new Error('Outer.');
  error.cause = new Error('Inner.', { cause: error });
  connectLog().error('the handler failed', { requestId: 'r1', error });
  const [[line]] = written.mock.calls;
  written.mockRestore();
  expect(line).toMatch(/the handler failed.*r1.*Outer.*Inner/);
});
