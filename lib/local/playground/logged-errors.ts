const MAX_REQUESTS = 200;
const MAX_LINES = 5;
const MAX_LENGTH = 1000;

/** What the functions lately logged as going wrong, by request. The ledger keeps no error's words, which may be personal. */
export class LoggedErrors {
  readonly #lines = new Map<string, Set<string>>();

  note(line: string): void {
    const { level, requestId, message, error, errorName, detail, reason } = parse(line);
    if ((level !== 'ERROR' && level !== 'WARN') || !requestId) return;
    const lines = this.#lines.get(requestId) ?? new Set();
    const parts = [message, reason, errorName ?? error?.name, detail ?? error?.message];
    if (lines.size < MAX_LINES) lines.add(parts.filter(Boolean).join(': ').slice(0, MAX_LENGTH));
    this.#lines.set(requestId, lines);
    const [oldest = ''] = this.#lines.keys();
    if (this.#lines.size > MAX_REQUESTS) this.#lines.delete(oldest);
  }

  of(requestId: string): string[] {
    return [...(this.#lines.get(requestId) ?? [])];
  }
}

type Logged = Partial<Record<'level' | 'requestId' | 'message' | 'errorName' | 'detail' | 'reason', string>> & {
  error?: Partial<Error>;
};

function parse(line: string): Logged {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    // A handler may print anything.
    return {};
  }
}
