import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { CatalogView, Suggestion } from '../../local/playground/views.ts';
import { SETTLE_MS, useTask } from '../shared/hooks.ts';
import { Failure } from '../shared/parts.tsx';
import { askerOf, type CallerDraft, withRole } from './caller.ts';
import { CallerFields } from './caller-fields.tsx';
import { sendRequest } from './server.ts';

interface Props {
  readonly catalog: CatalogView;
  readonly caller: CallerDraft;
  readonly onCallerChange: (caller: CallerDraft) => void;
  readonly onSent: (requestId: string) => void;
}

export function Composer({ catalog, caller, onCallerChange, onSent }: Props): VNode {
  const [text, setText] = useState('');
  const form = useRef<HTMLFormElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const last = useRef({ sent: '', at: 0 });
  const task = useTask();

  const submit = (event: Event): void => {
    event.preventDefault();
    const sent = JSON.stringify([caller, text]);
    // A request can end between the two halves of a double click.
    if (sent === last.current.sent && event.timeStamp - last.current.at < SETTLE_MS) return;
    last.current = { sent, at: event.timeStamp };
    void task.start(async () => onSent((await sendRequest(askerOf(caller), text)).requestId));
  };
  const sendOnEnter = (event: KeyboardEvent): void => {
    // An input method uses Enter to end a word.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.current?.requestSubmit();
  };
  const fillIn = ({ text, role, facts }: Suggestion): void => {
    const asker = role && role !== caller.role ? withRole(caller, role, catalog) : caller;
    const allFacts = { ...catalog.sampleCaller.facts, ...facts };
    onCallerChange(facts ? { ...asker, facts: JSON.stringify(allFacts, null, 2) } : asker);
    setText(text);
    box.current?.focus();
  };

  return (
    <form class="card stack composer" aria-labelledby="ask" ref={form} onSubmit={submit}>
      <h2 id="ask">Ask</h2>
      <CallerFields {...{ catalog, caller }} onChange={onCallerChange} />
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
        {catalog.suggestions.map((example) => (
          <li key={JSON.stringify(example)}>
            <button type="button" title={example.text} onClick={() => fillIn(example)}>
              {example.text}
            </button>
          </li>
        ))}
      </ul>
    </form>
  );
}
