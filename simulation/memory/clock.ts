import FlatQueue from 'flatqueue';

/** Node runs a tick that a promise scheduled only once no other promise can go on. */
const allIsWaiting = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

/** Time that passes only when it is told to. It runs one timer at a time, so the same timers always give the same order. */
export class Clock {
  readonly #timers = new FlatQueue<() => void>();
  #now: number;

  constructor(start = '2026-08-12T10:00:00.000Z') {
    this.#now = Date.parse(start);
  }

  readonly now = (): number => this.#now;

  after(ms: number, callback: () => void): void {
    this.#timers.push(callback, this.#now + Math.round(ms));
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** Stops waiting for work that takes too long. The work itself goes on. */
  within<T>(ms: number, errorName: string, work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      let isOver = false;
      work.then(resolve, reject).then(() => {
        isOver = true;
      });
      this.after(ms, () => isOver || reject(namedError(errorName)));
    });
  }

  /** Runs all that is due within this time. It does not wait for real timers, files or sockets. */
  async advance(ms: number): Promise<void> {
    const end = this.#now + ms;
    await Promise.resolve();
    await allIsWaiting();
    while ((this.#timers.peekValue() ?? Number.POSITIVE_INFINITY) <= end) {
      this.#now = this.#timers.peekValue() as number;
      this.#timers.pop()?.();
      await allIsWaiting();
    }
    this.#now = end;
  }
}

/** AWS tells errors apart by name. */
export function namedError(name: string): Error {
  return Object.assign(new Error(name), { name });
}
