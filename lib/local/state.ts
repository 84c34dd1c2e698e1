import type { KeyObject } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { sha256 } from '../core/digest.ts';
import type { Deployment } from '../store/deployment.ts';
import { loadKey } from './kms.ts';
import { type Assembly, WORK_DIR } from './synthesize.ts';

/** What `dev` last ran on a state folder. */
export interface DevRecord {
  /** It is kept between runs, because queue URLs hold it and are signed into the release. */
  readonly port: number;
  readonly assembly: Assembly;
  readonly deployment: Deployment;
  /** The process that has the state open, if one does. */
  readonly pid?: number;
}

/** The folder in which `dev` keeps one catalog's tables and keys. */
export class DevState {
  readonly dir: string;

  constructor(readonly catalog: string) {
    const path = resolve(catalog);
    this.dir = resolve(WORK_DIR, 'dev', `${basename(path)}-${sha256(path).slice(0, 8)}`);
  }

  /** Signs the tokens that `dev` accepts. */
  tokenKey(): KeyObject {
    mkdirSync(this.dir, { recursive: true });
    return loadKey(join(this.dir, 'tokens.pem'));
  }

  read(): DevRecord | undefined {
    const file = join(this.dir, 'dev.json');
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  }

  write(record: DevRecord): void {
    writeFileSync(join(this.dir, 'dev.json'), JSON.stringify(record));
  }

  /** The record of a `dev` that is running now. A crashed one leaves its pid behind, so the port is tried too. */
  async running(): Promise<DevRecord | undefined> {
    const record = this.read();
    if (!record?.pid) return undefined;
    const answer = await fetch(`http://127.0.0.1:${record.port}`).catch(() => undefined);
    return (await answer?.text())?.includes('UnsupportedOperation') ? record : undefined;
  }
}
