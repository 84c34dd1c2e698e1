import type { Shape } from './graph-shape.ts';

export const BOX_HEIGHT = 28;
const ROW_HEIGHT = 38;
const GUTTER = 30;
const CORNER = 6;
const MARGIN = 3;
/** Of the 12px monospace font that names are set in. */
const CHARACTER_WIDTH = 7.3;

/** A state's place. `y` is its middle. */
export interface Box {
  readonly name: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
}

export interface Line {
  readonly isTaken: boolean;
  readonly isError: boolean;
  /** SVG path data. */
  readonly d: string;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  readonly lines: readonly Line[];
}

type Point = readonly [x: number, y: number];

const steps = (chain: readonly string[]): string[][] => chain.slice(1).map((name, index) => [chain[index] ?? '', name]);

/** Left to right on a grid, a row for each branch. Every task can fail, so an error's line is drawn only if taken. */
export function layOut(shape: Shape, path: readonly string[]): Layout {
  const boxes = place(shape);
  const { trunk, branches, tail, failure } = shape;
  const chains = [...branches.map((branch) => [...trunk, ...branch, ...tail]), failure];
  const [usual, taken] = [chains.flatMap(steps), steps(path)].map(
    (list) => new Set(list.map((step) => step.join('\n'))),
  );

  const lines = [...new Set([...(usual ?? []), ...(taken ?? [])])].flatMap((step) => {
    const [from, to] = step.split('\n').map((name) => boxes.find((box) => box.name === name));
    const isError = !usual?.has(step);
    const isFork = from?.name === trunk.at(-1);
    return from && to ? [{ isTaken: !!taken?.has(step), isError, d: rounded(route(from, to, isError, isFork)) }] : [];
  });
  return {
    width: Math.max(...boxes.map(({ x, width }) => x + width)) + MARGIN,
    height: Math.max(...boxes.map(({ y }) => y)) + ROW_HEIGHT / 2 + MARGIN,
    boxes,
    // The last drawn lies on top.
    lines: lines.sort((one, other) => Number(one.isTaken) - Number(other.isTaken)),
  };
}

function place({ trunk, branches, tail, failure }: Shape): Box[] {
  const tailColumn = trunk.length + Math.max(...branches.map(({ length }) => length));
  const firstFailureRow = Math.max(2, branches.length - failure.length);
  const cells = [
    ...trunk.map((name, column) => ({ name, column, row: 0 })),
    ...branches.flatMap((branch, row) =>
      branch.map((name, index) => ({ name, column: tailColumn - branch.length + index, row })),
    ),
    ...tail.map((name, index) => ({ name, column: tailColumn + index, row: 0 })),
    ...failure.map((name, index) => ({ name, column: tailColumn, row: firstFailureRow + index })),
  ];
  const widths: number[] = [];
  for (const { name, column } of cells)
    widths[column] = Math.max(widths[column] ?? 0, name.length * CHARACTER_WIDTH + 18);
  return cells.map(({ name, column, row }) => ({
    name,
    x: widths.slice(0, column).reduce((x, width) => x + width + GUTTER, MARGIN),
    y: MARGIN + BOX_HEIGHT / 2 + row * ROW_HEIGHT,
    width: widths[column] ?? 0,
  }));
}

/** Keeps to the gaps between rows and columns, so that no line crosses a box. */
function route(from: Box, to: Box, isError: boolean, isFork: boolean): Point[] {
  const [middle, right, bottom] = [from.x + from.width / 2, from.x + from.width, from.y + BOX_HEIGHT / 2];
  if (from.x === to.x)
    return [
      [middle, bottom],
      [middle, to.y - BOX_HEIGHT / 2],
    ];
  if (isError) {
    const [gap, gutter] = [from.y + ROW_HEIGHT / 2, to.x - GUTTER * 0.4];
    return [
      [middle, bottom],
      [middle, gap],
      [gutter, gap],
      [gutter, to.y],
      [to.x, to.y],
    ];
  }
  const gutter = isFork ? right + GUTTER * 0.4 : to.x - GUTTER * 0.6;
  return [
    [right, from.y],
    [gutter, from.y],
    [gutter, to.y],
    [to.x, to.y],
  ];
}

function rounded(points: readonly Point[]): string {
  const towards = ([x, y]: Point, [toX, toY]: Point): string => {
    const nudge = (distance: number): number => Math.sign(distance) * Math.min(CORNER, Math.abs(distance) / 2);
    return `${x + nudge(toX - x)} ${y + nudge(toY - y)}`;
  };
  const parts = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? 'L' : 'M'}${point.join(' ')}`;
    return `L${towards(point, before)} Q${point.join(' ')} ${towards(point, after)}`;
  });
  return parts.join(' ');
}
