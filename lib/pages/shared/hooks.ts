import { useEffect, useRef, useState } from 'preact/hooks';

export const POLL_MS = 1500;

export interface Loaded<T> {
  /** The last value that arrived. It stays while the next is on its way, and after an error. */
  readonly value?: T;
  readonly error?: string;
}

/**
 * Loads a value at once whenever `key` changes, and again after each pause while the page is in view. Requests also come
 * by curl and by queue, so the page can't know when there is news. With no pause after a value, it is the last.
 */
export function usePolled<T>(
  key: string,
  load: () => Promise<T>,
  pauseAfter: (value: T) => number | undefined = () => POLL_MS,
): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    let isCurrent = true;
    const poll = async (): Promise<void> => {
      if (!isCurrent) return;
      try {
        if (document.hidden) return void setTimeout(poll, POLL_MS);
        const value = await load();
        if (isCurrent) setLoaded({ value });
        const pauseMs = pauseAfter(value);
        if (pauseMs !== undefined) setTimeout(poll, pauseMs);
      } catch (error) {
        if (isCurrent) setLoaded(({ value }) => ({ value, error: (error as Error).message }));
        setTimeout(poll, POLL_MS);
      }
    };
    void poll();
    return () => {
      isCurrent = false;
    };
  }, [key]);
  return loaded;
}

export interface Task {
  readonly isBusy: boolean;
  readonly error?: string;
  /** Does nothing while the last work is under way, so that a double click sends once. */
  start(work: () => Promise<void>): Promise<void>;
}

export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, 'start'>>({ isBusy: false });
  const isRunning = useRef(false);
  const start = async (work: () => Promise<void>): Promise<void> => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    const error = await work().then(
      () => undefined,
      ({ message }: Error) => message,
    );
    isRunning.current = false;
    setState({ isBusy: false, error });
  };
  return { ...state, start };
}
