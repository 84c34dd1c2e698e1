import type { VNode } from 'preact';
import { type ActionManifest, type Manifest, needsOf } from '../../core/manifest.ts';
import type { Overview } from '../../local/playground/views.ts';
import { Scrolling } from '../shared/parts.tsx';

interface Props {
  readonly manifest: Manifest;
  readonly revoked: Overview['revoked'];
}

export function Permissions({ manifest, revoked }: Props): VNode {
  const { actions, roles, policy } = manifest;
  return (
    <section class="card stack catalog" aria-labelledby="catalog">
      <h2 id="catalog">
        Catalog <small>all that each role can get, even by controlling the model</small>
      </h2>
      <Scrolling label="Permissions">
        <table>
          <thead>
            <tr>
              <th scope="col">Action</th>
              {roles.map((role) => (
                <th key={role} scope="col" class="permitted">
                  {role}
                </th>
              ))}
              <th scope="col">Effect</th>
              <th scope="col">Approval</th>
              <th scope="col">Parameters and their origins</th>
            </tr>
          </thead>
          <tbody>
            {Object.entries(actions).map(([id, action]) => (
              <ActionRow
                key={id}
                {...{ id, action, manifest }}
                isRevoked={!!revoked && (revoked.version || revoked.actions.includes(id))}
              />
            ))}
          </tbody>
        </table>
      </Scrolling>
      {policy && (
        <details>
          <summary>The policy, which can only forbid further</summary>
          <pre>{policy}</pre>
        </details>
      )}
    </section>
  );
}

interface ActionRowProps {
  readonly id: string;
  readonly action: ActionManifest;
  readonly manifest: Manifest;
  readonly isRevoked: boolean;
}

function ActionRow({ id, action, manifest, isRevoked }: ActionRowProps): VNode {
  return (
    <tr>
      <th scope="row">
        <code>{id}</code> {manifest.fallback === id && <span class="badge">fallback</span>}{' '}
        {isRevoked && (
          <span class="badge" data-tone="bad">
            revoked
          </span>
        )}
        <small>{action.description}</small>
      </th>
      {manifest.roles.map((role) => (
        <td key={role} class="permitted">
          {action.roles.includes(role) ? (
            <span role="img" aria-label="yes">
              ✓
            </span>
          ) : (
            <span role="img" aria-label="no" class="quiet">
              –
            </span>
          )}
        </td>
      ))}
      <td>{action.effect}</td>
      <td>
        {action.approval &&
          needsOf(action.approval)
            .map(({ by }) => by.join(' or '))
            .join(', then ')}
      </td>
      <td>
        <ul class="params">
          {action.params.map(({ name, origin }) => (
            <li key={name}>
              <code>{name}</code>{' '}
              <span class="badge" data-tone={origin === 'free' ? 'waiting' : 'plain'}>
                {origin}
              </span>
            </li>
          ))}
        </ul>
      </td>
    </tr>
  );
}
