import type { VNode } from 'preact';
import type { RequestEntries } from '../../core/entries.ts';
import type { ToolCall, Values } from '../../core/request.ts';
import { visible } from '../../core/visible.ts';
import { ERASED, ValueList } from './parts.tsx';

interface Props {
  readonly entries: RequestEntries;
}

/** A model's input can be any JSON at all. */
const asValues = (value: unknown): Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Values) : { value };

function Call({ name, input }: ToolCall): VNode {
  return (
    <div class="call">
      <code>{visible(name)}</code>
      <ValueList values={asValues(input)} />
    </div>
  );
}

function proposed({ proposal, request, decision }: RequestEntries): VNode | VNode[] {
  const note = (text: string): VNode => <p class="quiet">{text}</p>;
  const { followUp } = request?.content ?? {};
  if (followUp) {
    const call = <Call name={followUp.action} input={{ ...followUp.kept, ...followUp.supplied }} />;
    return [note('The model was not asked again. The requester supplied what was missing.'), call];
  }
  if (!proposal) return note(decision ? 'The model gave no answer.' : 'None so far.');
  const { content } = proposal;
  if (!content) return note(ERASED);
  if (content.kind === 'not_asked')
    return note(`The model was not asked${content.reason ? `: ${content.reason}` : ''}.`);
  if (content.kind === 'error') return note(`The model call failed: ${content.error}.`);
  if (content.calls.length === 0) return note(`The model chose no tool, and stopped with ${content.stopReason}.`);
  return content.calls.map((call) => <Call key={call} {...call} />);
}

export function Proposal({ entries }: Props): VNode {
  return (
    <section class="stack" aria-labelledby="proposal">
      <h3 id="proposal">
        Proposal <small>the model’s one answer, untrusted</small>
      </h3>
      {proposed(entries)}
    </section>
  );
}

/** What the handler gets, and what it gave back. */
export function Effect({ entries: { decision, result } }: Props): VNode | null {
  if (!decision?.content?.allowed) return null;
  const { args, params } = decision.content;
  const added = Object.entries(args).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(params[name]));
  const returned = result?.content?.result;
  return (
    <>
      {added.length > 0 && (
        <section class="stack" aria-labelledby="bound">
          <h3 id="bound">
            Bound by code <small>from the verified caller and the catalog</small>
          </h3>
          <div class="call">
            <ValueList values={Object.fromEntries(added)} />
          </div>
        </section>
      )}
      {returned !== undefined && (
        <section class="stack" aria-labelledby="result">
          <h3 id="result">
            Result <small>never shown to a model</small>
          </h3>
          <div class="call">
            <ValueList values={asValues(returned)} />
          </div>
        </section>
      )}
    </>
  );
}
