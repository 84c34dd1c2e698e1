import { compile } from 'html-to-text';

export interface Cleaning {
  /**
   * The text is HTML, to be turned into plain text.
   * @default false
   */
  readonly html?: boolean;
  /**
   * Drops the quoted thread of an email reply, which would bring earlier answers back to the model.
   * @default false
   */
  readonly dropQuotedThread?: boolean;
}

/** The parser's time grows with the square of the nesting. Past this, the text is left as it is, and is too large. */
const MAX_TAGS = 20_000;
const MAX_DEPTH = 200;

const QUOTE_SELECTORS = ['blockquote', 'div.gmail_quote', 'div.yahoo_quoted', 'div.moz-cite-prefix'];

const converter = (skipped: readonly string[]): ((html: string) => string) =>
  compile({
    wordwrap: false,
    limits: { maxDepth: MAX_DEPTH, ellipsis: '' },
    selectors: [
      { selector: 'a', options: { ignoreHref: true } },
      ...['blockquote', 'tr', 'td', 'th', 'li', 'ul', 'ol', 'h1', 'h2', 'h3'].map((selector) => ({
        selector,
        format: 'block',
      })),
      ...['img', 'head', ...skipped].map((selector) => ({ selector, format: 'skip' })),
    ],
  });
const wholeHtml = converter([]);
const unquotedHtml = converter(QUOTE_SELECTORS);

/** What mail programs put above the thread, matched on a line and the next one, since long headers wrap. */
const THREAD_HEADERS = [
  /^(On|Le|El|Il|Em|Am|Op|Den)\s(?=.*\d)(?:.*\n)?.*\b(wrote|a écrit|escribió|ha scritto|escreveu|schrieb|schreef|skrev)(\s.*)?:$/mu,
  /^[-_ ]{2,}(Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original)/i,
  /^\*?(From|Von|De|Van|Da) ?:.*\n\*?(Sent|Date|To|Gesendet|Datum|Envoyé|Enviado|Verzonden|Inviato) ?:/,
  /^##- .* -##/,
];
const MAX_HEADER_LINE = 300;

function withoutThread(text: string): string {
  const lines = text.split(/\r?\n/);
  const short = lines.map((line) => line.trim().slice(0, MAX_HEADER_LINE));
  const start = short.findIndex((line, index) =>
    THREAD_HEADERS.some((header) => header.exec(`${line}\n${short[index + 1] ?? ''}`)?.index === 0),
  );
  // All that follows a header goes, because Outlook marks none of it.
  const written = start === -1 ? lines : lines.slice(0, start);
  return written
    .filter((line) => !line.trimStart().startsWith('>'))
    .join('\n')
    .trim();
}

/** What the requester wrote this time, as plain text. */
export function cleanText(text: string, { html, dropQuotedThread }: Cleaning): string {
  if (html && text.split('<', MAX_TAGS + 2).length > MAX_TAGS + 1 && text.length > 2 * MAX_TAGS) return text;
  const plain = html ? (dropQuotedThread ? unquotedHtml : wholeHtml)(text) : text;
  return dropQuotedThread ? withoutThread(plain) : plain;
}
