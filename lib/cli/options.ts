import { existsSync } from 'node:fs';
import { InvalidArgumentError, Option } from 'commander';
import type { Price } from '../eval/prices.ts';
import { readText } from '../read-text.ts';

/** A project names its usual catalog in package.json, under `config.catalog`. */
function defaultCatalog(): string {
  return (existsSync('package.json') && JSON.parse(readText('package.json')).config?.catalog) || 'catalog';
}

export const catalogOption = (): Option =>
  new Option('--catalog <dir>', "the catalog's folder").default(defaultCatalog());

export const appOption = (): Option =>
  new Option('--app <dir>', 'what `cdk synth` wrote, to take in what the app adds to the catalog');

export const jsonOption = (): Option => new Option('--json', 'print only JSON on standard output');

export const modelOption = (): Option =>
  new Option('--model <id>', '"local", a Bedrock model id, or a name that --model-url serves').default('local');

export const modelUrlOption = (): Option =>
  new Option('--model-url <url>', 'an OpenAI-compatible server, such as Ollama or llama.cpp');

/** Text for `addHelpText('after', ...)`. */
export function example(...commands: string[]): string {
  return `\nExample:\n${commands.map((command) => `  action-selector ${command}`).join('\n')}`;
}

export function integerBetween(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from ${least} to ${most}`);
  };
}

const DECIMAL = /^\d*\.?\d+$/;

/** Reads `0.9` or `90%`. */
export function parseShare(text: string): number {
  const digits = text.replace(/%$/, '');
  const share = Number(digits === text ? digits : `${digits}e-2`);
  if (DECIMAL.test(digits) && share <= 1) return share;
  throw new InvalidArgumentError('Use a share from 0 to 1, such as 0.9, or a percentage, such as 90%');
}

/** Reads `INPUT,OUTPUT`, or `INPUT,OUTPUT,CACHE_READ,CACHE_WRITE`. */
export function parsePrice(text: string): Price {
  const parts = text.split(',').map((part) => part.trim());
  if ([2, 4].includes(parts.length) && parts.every((part) => DECIMAL.test(part))) {
    const [input, output, cacheRead, cacheWrite] = parts.map(Number) as [number, number, number?, number?];
    return { input, output, cacheRead, cacheWrite };
  }
  throw new InvalidArgumentError(
    'Give dollars per million tokens as INPUT,OUTPUT or INPUT,OUTPUT,CACHE_READ,CACHE_WRITE',
  );
}

export function parseDate(text: string): string {
  // The round trip refuses 30 February, which Date would turn into a day in March.
  if (new Date(text).toJSON() === `${text}T00:00:00.000Z`) return text;
  throw new InvalidArgumentError('Use a date as YYYY-MM-DD');
}

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

/** A time with no zone is UTC, as all of the ledger's are. */
export function readTime(text: string): string {
  const [, count, unit = ''] = /^(\d{1,4})([mhd])$/.exec(text) ?? [];
  if (count) return new Date(Date.now() - Number(count) * (UNIT_MS[unit] ?? 0)).toISOString();
  const [, day = '', time = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const ms = Date.parse(`${day}T${time}${zone}`);
  // JavaScript would read 30 February as 2 March.
  if (!Number.isNaN(ms) && new Date(day).toJSON()?.startsWith(day)) return new Date(ms).toISOString();
  throw new InvalidArgumentError('Use an age such as 30m, 24h or 7d, a date such as 2026-01-31, or an ISO 8601 time');
}
