import { ABSTAIN, NO_ANSWER, type Pair } from './confusions.ts';
import { html, type Markup } from './markup.ts';
import { sum } from './statistics.ts';

/** As many as fit on a screen with their names and counts. */
const MAX_ACTIONS = 24;
const OTHERS = '(other actions)';

/** The id of the part of the page that lists a pair's texts. */
export const anchorOf = (expected: string, chosen: string): string => `${expected}-${chosen}`.replace(/[() ]/g, '.');

/** All actions by name if they fit. Otherwise the most confused, each beside those it is confused with. */
function actionsShown(pairs: readonly Pair[]): { shown: string[]; total: number } {
  const actionsIn = (some: readonly Pair[]): string[] =>
    some.flatMap(({ expected, chosen }) => [expected, chosen]).filter((id) => id !== ABSTAIN && id !== NO_ANSWER);
  const confused = pairs.filter(({ expected, chosen }) => expected !== chosen);
  const all = [...new Set([...actionsIn(confused), ...actionsIn(pairs)])];
  return { shown: all.length > MAX_ACTIONS ? all.slice(0, MAX_ACTIONS) : all.sort(), total: all.length };
}

/** The confusion matrix: a row for each label, and a column for each choice. `pairs` come largest first. */
export function matrix(pairs: readonly Pair[]): Markup {
  const { shown, total } = actionsShown(pairs);
  const rows = [...shown, ABSTAIN];
  const columns = [
    ...rows,
    ...(total > shown.length ? [OTHERS] : []),
    ...(pairs.some(({ chosen }) => chosen === NO_ANSWER) ? [NO_ANSWER] : []),
  ];

  const row = (expected: string): Markup => {
    const own = pairs.filter((pair) => pair.expected === expected);
    const size = (some: readonly Pair[]): number => sum(some.map(({ results }) => results.length));
    const cells = columns.map((column) => {
      const count = size(own.filter(({ chosen }) => (columns.includes(chosen) ? chosen : OTHERS) === column));
      return cell(expected, column, count, size(own));
    });
    return html`<tr><th scope="row">${expected}</th>${cells}</tr>\n`;
  };

  const scope =
    total > shown.length
      ? ` These are the ${shown.length} most confused of ${total} actions; all are listed below.`
      : '';
  return html`<p>Rows are labels, and columns are the model's choices.${scope}</p>
<div class="scrolls" tabindex="0"><table class="matrix">
<tr><td></td>${columns.map((column) => html`<th scope="col"><span>${column}</span></th>`)}</tr>
${rows.map(row)}</table></div>`;
}

function cell(expected: string, chosen: string, count: number, rowTotal: number): Markup {
  if (count === 0) return html`<td></td>`;
  const isRight = expected === chosen;
  const strength = (0.15 + (0.5 * count) / rowTotal).toFixed(2);
  const content = isRight || chosen === OTHERS ? count : html`<a href="#${anchorOf(expected, chosen)}">${count}</a>`;
  return html`<td class="${isRight ? 'right' : 'wrong'}" style="--strength:${strength}" title="${expected} → ${chosen}">${content}</td>`;
}
