import type { ComponentChildren, VNode } from 'preact';
import type { Status } from '../../core/outcome.ts';
import type { Values } from '../../core/request.ts';
import { visible } from '../../core/visible.ts';

/** The style sheet has a colour for each. */
export type Tone = 'good' | 'waiting' | 'bad' | 'plain';

export const TONES: Record<Status, Tone> = {
  completed: 'good',
  pending: 'waiting',
  awaiting_approval: 'waiting',
  needs_input: 'waiting',
  no_action: 'plain',
  shadowed: 'plain',
  declined: 'plain',
  rejected: 'bad',
  failed: 'bad',
  outcome_unknown: 'bad',
};

export const ERASED = '(erased or expired)';

export function StatusBadge({ status }: { readonly status: Status }): VNode {
  return (
    <span class="badge" data-tone={TONES[status]}>
      {status}
    </span>
  );
}

export function Failure({ error }: { readonly error?: string }): VNode | null {
  return error ? (
    <p class="banner" role="alert">
      {error}
    </p>
  ) : null;
}

/** Anyone's text. Past 400 characters or eight lines the rest is folded away, so that it can't bury the page. */
export function Clipped(props: { readonly text: string }): VNode {
  const text = visible(props.text);
  const head = [...text].slice(0, 400).join('').split('\n', 8).join('\n');
  return (
    <div class="said" dir="auto">
      {head}
      {head !== text && (
        <details>
          <summary>Show the rest</summary>
          {text.slice(head.length)}
        </details>
      )}
    </div>
  );
}

/** Each value as JSON, so that "5" and 5 can be told apart. */
export function ValueList({ values }: { readonly values: Values }): VNode {
  return (
    <dl class="values">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{visible(name)}</dt>
          <dd>
            <Clipped text={JSON.stringify(value)} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** For what may be wider than the window. */
export function Scrolling({
  label,
  children,
}: {
  readonly label: string;
  readonly children: ComponentChildren;
}): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls by keyboard only what can take the focus.
    <section class="scrolling" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
