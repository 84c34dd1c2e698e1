import { sha256 } from '../../lib/core/digest.ts';
import type { Manifest } from '../../lib/core/manifest.ts';
import type { Revocation, Signature, SignedRelease } from '../../lib/core/release.ts';
import type { CatalogStore, Signer } from '../../lib/store/releases.ts';
import { type Network, reliableNetwork } from './network.ts';

/** The catalog table in maps. Only reads cross the network, so that it is always known what an operator has done. */
export class MemoryCatalogStore implements CatalogStore {
  readonly manifests = new Map<string, Manifest>();
  readonly releases = new Map<string, SignedRelease>();
  readonly #revocations: Revocation[] = [];

  constructor(readonly network: Network = reliableNetwork) {}

  manifest(version: string): Promise<Manifest | undefined> {
    return this.network('catalog.manifest', () => this.manifests.get(version));
  }

  async addManifest(manifest: Manifest): Promise<boolean> {
    if (this.manifests.has(manifest.version)) return false;
    this.manifests.set(manifest.version, manifest);
    return true;
  }

  release(id: string): Promise<SignedRelease | undefined> {
    return this.network('catalog.release', () => this.releases.get(id));
  }

  async putRelease(id: string, signed: SignedRelease): Promise<void> {
    this.releases.set(id, signed);
  }

  revocations(version?: string): Promise<Revocation[]> {
    return this.network('catalog.revocations', () =>
      this.#revocations.filter((change) => !version || change.version === version),
    );
  }

  async addRevocation(change: Revocation): Promise<void> {
    this.#revocations.push(change);
  }
}

const seal = (releaseId: string, signedAt: string, expiresAt: string): string =>
  sha256([releaseId, signedAt, expiresAt].join('\n'));

/** Stands in for the KMS key with a hash, which notices any change and resists no forger. */
export class MemorySigner implements Signer {
  isEnabled = true;

  constructor(
    readonly now: () => number,
    readonly network: Network = reliableNetwork,
  ) {}

  async sign(releaseId: string, validitySeconds: number): Promise<Signature> {
    const signedAt = new Date(this.now()).toISOString();
    const expiresAt = new Date(this.now() + validitySeconds * 1000).toISOString();
    return { keyArn: 'memory', signedAt, expiresAt, value: seal(releaseId, signedAt, expiresAt) };
  }

  verifies(releaseId: string, { signedAt, expiresAt, value }: Signature): Promise<boolean> {
    return this.network('key.verify', () => this.isEnabled && value === seal(releaseId, signedAt, expiresAt));
  }
}
