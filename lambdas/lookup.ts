import type { Handler } from 'aws-lambda';
import type { Action } from '../lib/catalog/action.ts';
import { readBindings, settings } from '../lib/settings.ts';
import { runLookup } from '../lib/steps/lookup.ts';
import { connectBasics, connectReleases } from '../lib/store/services.ts';

/** Makes the handler of one action's lookup. */
export function wrap(action: Action, contract: string): Handler {
  const { mode, verboseHistory, catalogVersion } = settings;
  const services = { ...connectBasics(settings), releases: connectReleases(settings), mode, verboseHistory };
  return runLookup.bind(null, { ...services, action, contract, catalogVersion, bindings: readBindings() });
}
