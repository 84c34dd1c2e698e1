import { it, TestRunner } from 'vitest';

/** Stryker looks only for a failed test, so it would call a mutant alive that stops a test file from even loading. */
export default class LoadingIsATest extends TestRunner {
  async importFile(file, source) {
    try {
      await super.importFile(file, source);
    } catch (error) {
      it('loads', () => Promise.reject(error));
    }
  }
}
