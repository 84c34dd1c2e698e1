import type { TargetedSubmitEvent, VNode } from 'preact';
import type { Run } from '../../local/stack.ts';
import { FieldControl, valueIn } from '../shared/field-control.tsx';
import { useTask } from '../shared/hooks.ts';
import { Failure } from '../shared/parts.tsx';
import { sendInput } from './server.ts';

interface Props {
  readonly run: Run;
  readonly onSent: (requestId: string) => void;
}

/** The form that a `needs_input` outcome describes. It is sent as whoever made the request. */
export function InputForm({ run: { outcome, entries }, onSent }: Props): VNode {
  const { requestId, fields = [] } = outcome;
  const caller = entries.request?.content?.caller;
  const task = useTask();
  if (!caller?.verified) return <p class="quiet">An unverified requester can’t follow up, and has to ask again.</p>;

  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    const params = Object.fromEntries(fields.map((field) => [field.name, valueIn(data, field)]));
    void task.start(async () => onSent((await sendInput(caller, requestId, params)).requestId));
  };

  return (
    <form class="stack follow-up" aria-labelledby="missing" onSubmit={submit}>
      <h3 id="missing">
        Missing values <small>sent as data, with no model call</small>
      </h3>
      <div class="fields">
        {fields.map((field) => (
          <FieldControl key={field.name} field={field} />
        ))}
      </div>
      <Failure error={task.error} />
      <div class="row">
        <button type="submit" class="primary" aria-disabled={task.isBusy}>
          Continue
        </button>
      </div>
    </form>
  );
}
