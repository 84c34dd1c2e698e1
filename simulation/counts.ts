/** What occurred in a run, by group. A simulation that never reaches something proves nothing about it. */
export class Counts {
  readonly groups = new Map<string, Map<string, number>>();

  /** Names what must occur. */
  expect(group: string, names: readonly string[]): void {
    for (const name of names) this.add(group, name, 0);
  }

  add(group: string, name: string, count = 1): void {
    const counts = this.groups.get(group) ?? new Map<string, number>();
    this.groups.set(group, counts.set(name, (counts.get(name) ?? 0) + count));
  }

  addAll({ groups }: Pick<Counts, 'groups'>): void {
    for (const [group, counts] of groups) for (const [name, count] of counts) this.add(group, name, count);
  }

  neverOccurred(): string[] {
    return [...this.groups].flatMap(([group, counts]) =>
      [...counts].filter(([, count]) => count === 0).map(([name]) => `${group}: ${name}`),
    );
  }
}
