import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: object, indent?: number): string {
  return stringify(value, null, indent) as string;
}

export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data);
}

/** The SHA-256 of a value's canonical JSON. Stored data depends on it, so it can never change. */
export function digest(value: object): string {
  return sha256(canonicalJson(value));
}
