import { on } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { type Findings, rounds } from './simulate.ts';

/** A round makes much garbage that soon dies, and a large nursery saves copying it. */
const resourceLimits = { maxYoungGenerationSizeMb: 192 };

/** The same rounds as `rounds` gives, in the same order, played on several threads. */
export async function* roundsOnThreads(seed: number, lanes: number): AsyncGenerator<Findings> {
  const workers = Array.from(
    { length: lanes },
    (_, lane) =>
      new Worker(new URL('threads.js', import.meta.url), { workerData: { seed, lane, lanes }, resourceLimits }),
  );
  const streams = workers.map((worker) => on(worker, 'message'));
  try {
    for (;;) for (const stream of streams) yield (await stream.next()).value[0];
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

if (!isMainThread) {
  // Injected faults throw by the million. A replay runs on the main thread, and has its stacks.
  Error.stackTraceLimit = 0;
  for await (const findings of rounds(workerData.seed, workerData)) parentPort?.postMessage(findings);
}
