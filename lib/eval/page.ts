import type { Change } from './baseline.ts';
import { confusedPairs, type Pair, pairsOf } from './confusions.ts';
import type { Result } from './judge.ts';
import { html, Markup, table } from './markup.ts';
import { anchorOf, matrix } from './matrix.ts';
import type { EvalReport } from './report.ts';
import { comparisonHeadline, headline, inexact, MEASURE_HEADINGS, measuresOf, percent, valuesGot } from './summary.ts';

/** Keeps the page quick to open, however many cases there are. */
const MAX_ROWS = 100;
const OPEN_PAIRS = 5;

const STYLE = new Markup(`
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; } h2 { font-size: 1.15rem; margin-top: 2rem; } h3 { font-size: 1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem 1.2rem .2rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; }
bdi, code { overflow-wrap: anywhere; }
summary { cursor: pointer; padding: .15rem 0; } details table { margin: .2rem 0 1rem 1rem; }
.scrolls { overflow-x: auto; }
.matrix { font-size: .85rem; }
.matrix th { border: 0; padding: .2rem .4rem; font-weight: normal; white-space: nowrap; text-align: right; }
.matrix th[scope=col] { text-align: center; vertical-align: bottom; }
.matrix span { writing-mode: vertical-rl; rotate: 180deg; }
.matrix td { min-width: 1.7rem; padding: .2rem .1rem; border: 1px solid #8883; text-align: center; }
.matrix td:first-child { border: 0; } .matrix tr:hover th[scope=row] { text-decoration: underline; }
.matrix a { display: block; color: inherit; }
.right { background: rgb(40 120 220 / var(--strength)); } .wrong { background: rgb(240 100 20 / var(--strength)); }
`);

/** A direction mark in one text must not reorder its neighbours. */
const quote = (text: string): Markup => html`<bdi>${text}</bdi>`;

/** The report as one page, with no script and nothing to fetch. */
export function reportPage(report: EvalReport): string {
  const pairs = pairsOf(report.results);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${headline(report)}</title>
<style>${STYLE}</style>
<h1>${headline(report)}</h1>
<div class="scrolls">${table(MEASURE_HEADINGS, measuresOf(report))}</div>
${comparison(report)}
<h2>Confusion matrix</h2>
${matrix(pairs)}
<h2>Confused pairs</h2>
${confusions(confusedPairs(report.results))}
${inexactValues(inexact(report.results))}
<h2>Each label, weakest first</h2>
<div class="scrolls">${labels(pairs)}</div>
</html>
`.source;
}

function shortTable<T>(
  headings: string[],
  items: readonly T[],
  row: (item: T) => (Markup | string | number)[],
): Markup {
  const rest = items.length > MAX_ROWS ? html`<p>And ${items.length - MAX_ROWS} more, which --json lists.</p>` : '';
  return html`${table(headings, items.slice(0, MAX_ROWS).map(row))}${rest}`;
}

function comparison({ baseline, cases }: EvalReport): Markup {
  if (!baseline) return html``;
  const row = ({ line, text, before, after }: Change) => [line, quote(text), before, after];
  const list = (title: string, changes: readonly Change[]): Markup =>
    changes.length > 0
      ? html`<h3>${title}</h3>${shortTable(['Line', 'Text', 'Before', 'After'], changes, row)}`
      : html``;
  return html`<h2>${comparisonHeadline(baseline, cases)}</h2>
${list('Broken', baseline.broken)}
${list('Wrong in another way', baseline.stillWrong)}
${list('Fixed', baseline.fixed)}`;
}

function confusions(pairs: readonly Pair[]): Markup {
  if (pairs.length === 0) return html`<p>None: every choice was right.</p>`;
  const row = ({ line, text, error, reason }: Result) => [line, quote(text), quote(error ?? reason)];
  // A browser opens a closed <details> when a link points inside it.
  return html`${pairs.map(
    ({ expected, chosen, results }, index) => html`<details${index < OPEN_PAIRS ? ' open' : ''}>
<summary>${expected} → ${chosen}: ${results.length}</summary>
<div id="${anchorOf(expected, chosen)}">${shortTable(['Line', 'Text', 'Decision'], results, row)}</div></details>\n`,
  )}`;
}

function inexactValues(results: readonly Result[]): Markup {
  if (results.length === 0) return html``;
  const row = (result: Result) => [
    result.line,
    quote(result.text),
    html`<code>${JSON.stringify(result.expectedParams)}</code>`,
    html`<code>${valuesGot(result)}</code>`,
  ];
  return html`<h2>Right action, inexact parameters</h2>${shortTable(['Line', 'Text', 'Expected', 'Got'], results, row)}`;
}

function labels(pairs: readonly Pair[]): Markup {
  const tallies = new Map<string, { cases: number; right: number; strays: number; lostTo?: string }>();
  const tallyOf = (label: string) => {
    const tally = tallies.get(label) ?? { cases: 0, right: 0, strays: 0 };
    tallies.set(label, tally);
    return tally;
  };
  for (const { expected, chosen, results } of pairs) {
    tallyOf(expected).cases += results.length;
    if (expected === chosen) tallyOf(expected).right = results.length;
    else {
      tallyOf(expected).lostTo ??= chosen;
      tallyOf(chosen).strays += results.length;
    }
  }
  const rows = [...tallies]
    .filter(([, { cases }]) => cases > 0)
    .sort(([, a], [, b]) => a.right / a.cases - b.right / b.cases)
    .map(([label, { cases, right, strays, lostTo }]) => [
      label,
      cases,
      percent(right / cases),
      lostTo ? html`<a href="#${anchorOf(label, lostTo)}">${lostTo}</a>` : '',
      strays,
    ]);
  return table(['Label', 'Cases', 'Right', 'Most often taken for', 'Chosen wrongly'], rows);
}
