import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type Manifest, permittedActions } from '../../core/manifest.ts';
import { useTask } from '../shared/hooks.ts';
import { Failure } from '../shared/parts.tsx';
import { askerOf, type CallerDraft } from './caller.ts';
import { sendRequest } from './server.ts';

const ACTION_EXAMPLES = 4;

interface Props {
  readonly manifest: Manifest;
  readonly caller: CallerDraft;
  readonly onSent: (requestId: string) => void;
  /** The caller's fields. */
  readonly children: ComponentChildren;
}

export function Composer({ manifest, caller, onSent, children }: Props): VNode {
  const [text, setText] = useState('');
  const form = useRef<HTMLFormElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const task = useTask();

  const submit = (event: Event): void => {
    event.preventDefault();
    void task.start(async () => onSent((await sendRequest(askerOf(caller), text)).outcome.requestId));
  };
  const sendOnEnter = (event: KeyboardEvent): void => {
    // An input method uses Enter to end a word.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.current?.requestSubmit();
  };
  const fillIn = (example: string): void => {
    setText(example);
    box.current?.focus();
  };
  const ofActions = permittedActions(manifest, [caller.role]).flatMap(([, { examples }]) => examples.slice(0, 1));
  const examples = [...ofActions.slice(0, ACTION_EXAMPLES), ...manifest.outOfScope.slice(0, 1)];

  return (
    <form class="card stack composer" aria-labelledby="ask" ref={form} onSubmit={submit}>
      <h2 id="ask">Ask</h2>
      {children}
      <label>
        Request
        <textarea
          rows={3}
          dir="auto"
          required
          ref={box}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={sendOnEnter}
        />
      </label>
      <div class="row">
        <button type="submit" class="primary" aria-disabled={task.isBusy}>
          {task.isBusy ? 'Sending…' : 'Send'}
        </button>
        <small>or press Enter</small>
      </div>
      <Failure error={task.error} />
      <ul class="examples" aria-label="Examples">
        {examples.map((example) => (
          <li key={example}>
            <button type="button" title={example} onClick={() => fillIn(example)}>
              {example}
            </button>
          </li>
        ))}
      </ul>
    </form>
  );
}
