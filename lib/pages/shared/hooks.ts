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
  /** Does nothing while the last work is under way. */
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

/** Longer than a double click, and than it takes to stop a click on something that has just moved. */
export const SETTLE_MS = 800;

/** False for a moment after it first shows and whenever `key` changes, so that a click meant for something else is lost. */
export function useSettled(key: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(key), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [key]);
  return settled === key;
}

export const linkTo = (requestId: string): string => `#/requests/${requestId}`;

/** The place that the address names, so that each has a link and the back button works. */
export function usePlace(): { readonly hash: string; readonly requestId?: string } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const read = (): void => setHash(location.hash);
    read();
    addEventListener('hashchange', read);
    return () => removeEventListener('hashchange', read);
  }, []);
  return { hash, requestId: /^#\/requests\/([0-9a-f]{32})$/.exec(hash)?.[1] };
}

export interface Paging {
  /** The filter, with `after` past the first page. */
  readonly query: Readonly<Record<string, string | undefined>>;
  readonly isFirst: boolean;
  /** Changes the filter, and goes back to the first page. */
  filter(name: string, value: string): void;
  /** On to the page after this token, or with none, back one. */
  turn(next?: string): void;
}

export function usePaging(): Paging {
  const [{ filter, tokens }, set] = useState({ filter: {}, tokens: [] as string[] });
  return {
    query: { ...filter, after: tokens.at(-1) },
    isFirst: tokens.length === 0,
    filter: (name, value) => set({ filter: { ...filter, [name]: value }, tokens: [] }),
    turn: (next) => set({ filter, tokens: next ? [...new Set([...tokens, next])] : tokens.slice(0, -1) }),
  };
}
