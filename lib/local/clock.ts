/** A local stack's time, which a test can move on without touching the rest of its process. */
export class LocalClock {
  aheadMs = 0;

  readonly now = (): number => Date.now() + this.aheadMs;

  /** What the stack's functions see as `Date`. */
  readonly Date: DateConstructor = new Proxy(Date, {
    construct: (real, args, subclass) => Reflect.construct(real, args.length > 0 ? args : [this.now()], subclass),
    get: (real, name) => (name === 'now' ? this.now : Reflect.get(real, name)),
  });
}
