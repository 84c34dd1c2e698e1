import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export const MAX_SEED = 2 ** 31 - 1;

/** The simulation's only source of chance. */
export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.#generator = xoroshiro128plus(seed);
    // Seeds that are close begin with numbers that are close.
    this.#generator.jump();
  }

  /** A whole number from 0 up to, but not including, the limit. */
  below(limit: number): number {
    return Math.floor(uniformFloat32(this.#generator) * limit);
  }

  chance(probability: number): boolean {
    return uniformFloat32(this.#generator) < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  seed(): number {
    return this.#generator.next() & MAX_SEED;
  }
}
