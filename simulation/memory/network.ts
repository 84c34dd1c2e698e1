/** What carries each call to a service, such as `ledger.put`. It may delay, repeat or fail it. */
export type Network = <T>(call: string, perform: () => T | Promise<T>) => Promise<T>;

export const reliableNetwork: Network = async (_call, perform) => perform();
