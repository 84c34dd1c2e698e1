import { type KMSClient, SignCommand, VerifyCommand } from '@aws-sdk/client-kms';
import type { Signature } from '../core/release.ts';
import type { Signer } from './releases.ts';

// KMS hashes this short statement itself, which leaves no room to hash twice by mistake.
const MODE = { MessageType: 'RAW', SigningAlgorithm: 'ECDSA_SHA_256' } as const;

function statement(releaseId: string, { signedAt, expiresAt }: Pick<Signature, 'signedAt' | 'expiresAt'>): Buffer {
  return Buffer.from(['action-selector release 1', releaseId, signedAt, expiresAt].join('\n'));
}

/** The KMS key that vouches for a selector's releases. */
export class SigningKey implements Signer {
  constructor(
    readonly arn: string,
    readonly client: KMSClient,
  ) {}

  async sign(releaseId: string, validitySeconds: number): Promise<Signature> {
    const now = Date.now();
    const period = {
      signedAt: new Date(now).toISOString(),
      expiresAt: new Date(now + validitySeconds * 1000).toISOString(),
    };
    const signed = await this.client.send(
      new SignCommand({ KeyId: this.arn, Message: statement(releaseId, period), ...MODE }),
    );
    return { keyArn: this.arn, ...period, value: Buffer.from(signed.Signature ?? []).toString('base64') };
  }

  /** Asks KMS, so that disabling the key stops the selector. The key named in the signature is never trusted. */
  async verifies(releaseId: string, signature: Signature): Promise<boolean> {
    const Signature = Buffer.from(String(signature.value), 'base64');
    if (Signature.length === 0) return false;
    const verify = new VerifyCommand({ KeyId: this.arn, Message: statement(releaseId, signature), Signature, ...MODE });
    try {
      return (await this.client.send(verify)).SignatureValid === true;
    } catch (error) {
      if (['KMSInvalidSignatureException', 'DisabledException'].includes((error as Error).name)) return false;
      throw error;
    }
  }
}
