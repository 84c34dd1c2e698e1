/** HTML that is safe to insert as it is. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Content = Markup | string | number | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template tag that escapes every value but other markup. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...values.map(render)));
}

/** A table with one row of headings. A keyboard can scroll it where it is wider than the window. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const row = (cells: readonly Content[]): Markup => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
  return html`<div class="scrolls" tabindex="0"><table><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr>\n${rows.map(row)}</table></div>`;
}
