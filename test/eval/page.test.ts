import { expect, it } from 'vitest';
import { reportPage } from '../../lib/eval/page.ts';
import { action, calls, failure, run, shop } from './scripted.ts';

const matrixOf = (page) =>
  [...page.match(/<table class="matrix">.*?<\/table>/s)[0].matchAll(/<tr>(.*?)<\/tr>/g)].map(([, row]) =>
    [...row.matchAll(/<t[hd][^>]*>(.*?)<\/t[hd]>/g)].map(([, cell]) => cell.replace(/<[^>]*>/g, '')),
  );

it('puts labels in rows and choices in columns', async () => {
  const report = await run([
    { text: 'a', action: 'help', reply: calls(['help']) },
    { text: 'b', action: 'help', reply: calls(['lookup']) },
    { text: 'c', action: 'help', reply: calls(['lookup']) },
    { text: 'd', action: null, reply: failure('ModelErrorException') },
  ]);
  expect(matrixOf(reportPage(report))).toEqual([
    ['', 'help', 'lookup', '(abstain)', '(no answer)'],
    ['help', '1', '2', '', ''],
    ['lookup', '', '', '', ''],
    ['(abstain)', '', '', '', '1'],
  ]);
});

it('shows the most confused of 150 actions, lists them all, and links only to itself', async () => {
  const actions = Array.from({ length: 150 }, (_, index) => action(`action_${index}`));
  const rows = actions.map(({ id }, index) => ({
    text: id,
    action: id,
    reply: calls([`action_${(index * 7) % 150}`]),
  }));
  const worst = { text: 'worst', action: 'action_149', reply: calls(['action_3']) };
  const page = reportPage(await run([...rows, worst, worst], { catalog: shop({ actions }) }));

  const matrix = matrixOf(page);
  expect(matrix).toHaveLength(26);
  expect(matrix[0].slice(1, 3)).toEqual(['action_149', 'action_3']);
  expect(matrix[1].filter(Boolean)).toEqual(['action_149', '2', '1']);
  for (const { id } of actions) expect(page).toContain(`<tr><td>${id}</td>`);
  const links = [...page.matchAll(/(?:href|src)="(.*?)"/g)].map(([, link]) => link);
  expect(links.length).toBeGreaterThan(100);
  for (const link of links) expect(page).toContain(`id="${link.replace(/^#/, '')}"`);
});

it("keeps everyone's text as text", async () => {
  const markup = '</title><img src=x>';
  const rows = [
    { text: `a ${markup}`, action: 'help', reply: calls(['lookup']) },
    { text: `b ${markup}`, action: 'lookup', params: { orderId: '7' }, reply: calls(['lookup']) },
    { text: 'c', action: null, reply: Object.assign(failure('ModelErrorException'), { message: markup }) },
  ];
  const earlier = await run([{ ...rows[0], reply: calls(['help']) }], { model: markup });
  const page = reportPage(await run(rows, { model: markup, baseline: earlier }));
  expect(page).not.toContain('<img');
  expect(page.split('&#60;/title&#62;&#60;img src=x&#62;')).toHaveLength(8);
});

const rowsUnder = (page, heading) =>
  [
    ...page
      .split(`<h2>${heading}</h2>`)[1]
      .split('<h2>')[0]
      .matchAll(/<tr><td>(.*?)<\/td><\/tr>/gs),
  ].map(([, row]) => row.split('</td><td>').map((cell) => cell.replace(/<[^>]*>/g, '').replaceAll('&#34;', '"')));

it("lists each case that it counts, with the case's role and what came of the choice", async () => {
  const page = reportPage(
    await run([
      { text: 'a', action: 'help', reply: calls(['help', { stray: 1 }]) },
      { text: 'b', role: 'guest', action: null, reply: calls(['help']) },
      { text: 'c', role: 'guest', action: null, reply: calls(['lookup']) },
      {
        text: 'ORD-7 ORD-8',
        action: 'lookup',
        params: { orderId: '7' },
        reply: calls(['lookup', { orderId: 'ORD-8' }]),
      },
    ]),
  );
  expect(rowsUnder(page, 'Right action, then rejected')).toEqual([['1', 'a', 'customer', 'help', 'invalid_params']]);
  expect(rowsUnder(page, 'Confused pairs')).toEqual([
    ['2', 'b', 'guest', 'no check stops help'],
    ['3', 'c', 'guest', 'stopped: not_permitted'],
  ]);
  expect(rowsUnder(page, 'Right action, inexact parameters')[0].slice(3)).toEqual([
    'orderId: "ORD-7"\n',
    'orderId: "ORD-8"\n',
  ]);
});
