import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { buildApp } from 'fauxqs';
import { sha256 } from '../core/digest.ts';

interface Kept {
  readonly url: string;
  readonly type: string;
  readonly base64: string;
}

/** Keeps a copy of each S3 object in a folder, since fauxqs holds them only in memory. */
export class KeptObjects {
  #isRestored = false;

  constructor(
    readonly app: ReturnType<typeof buildApp>,
    readonly dir: string,
  ) {
    mkdirSync(dir, { recursive: true });
    // Before the answer leaves, so that whatever a caller was told is stored survives a crash.
    app.addHook('onSend', async ({ method, url }) => {
      const [path = ''] = url.split('?');
      if (this.#isRestored && ['PUT', 'POST', 'DELETE'].includes(method) && /^\/[^/]+\/./.test(path))
        await this.#copy(path);
    });
  }

  /** Puts the objects back, once their buckets exist. */
  async restore(): Promise<void> {
    for (const name of readdirSync(this.dir).filter((file) => file.endsWith('.json'))) {
      const { url, type, base64 }: Kept = JSON.parse(readFileSync(join(this.dir, name), 'utf8'));
      await this.app.inject({
        method: 'PUT',
        url,
        headers: { 'content-type': type },
        body: Buffer.from(base64, 'base64'),
      });
    }
    this.#isRestored = true;
  }

  async #copy(url: string): Promise<void> {
    const file = join(this.dir, `${sha256(url)}.json`);
    const { statusCode, headers, rawPayload } = await this.app.inject({ method: 'GET', url });
    if (statusCode !== 200) return rmSync(file, { force: true });
    const kept: Kept = { url, type: String(headers['content-type']), base64: rawPayload.toString('base64') };
    writeFileSync(`${file}.draft`, JSON.stringify(kept));
    renameSync(`${file}.draft`, file);
  }
}
