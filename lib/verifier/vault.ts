import { GetObjectCommand, PutObjectCommand, type S3Client } from '@aws-sdk/client-s3';
import { digest } from '../core/digest.ts';
import type { SigningKey } from '../store/signing.ts';

/** An object in the vault that the verifier did not write there. */
export class Forged extends Error {
  override readonly name: string = 'Forged';
}

/** The verifier's own bucket. Each object is signed, name and all, with the verifier's own key. */
export class Vault {
  constructor(
    readonly bucket: string,
    readonly key: SigningKey,
    readonly s3: S3Client,
  ) {}

  async get<T extends object>(name: string): Promise<T | undefined> {
    const object = await this.s3.send(new GetObjectCommand({ Bucket: this.bucket, Key: name })).catch((error) => {
      if (error.name !== 'NoSuchKey') throw error;
    });
    if (!object) return undefined;
    const { body, signature } = parse((await object.Body?.transformToString()) ?? '');
    if (signature && (await this.key.verifies(digest({ name, body }), signature))) return body;
    throw new Forged(`${name} does not bear the verifier's signature`);
  }

  /** With `once`, it fails rather than replace an object. */
  async put(name: string, body: object, { once = false } = {}): Promise<void> {
    const Body = JSON.stringify({ body, signature: await this.key.sign(digest({ name, body }), 0) });
    await this.s3.send(
      new PutObjectCommand({ Bucket: this.bucket, Key: name, Body, ...(once && { IfNoneMatch: '*' }) }),
    );
  }
}

function parse(text: string): ReturnType<typeof JSON.parse> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
