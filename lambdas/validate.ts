import { settings } from '../lib/settings.ts';
import * as step from '../lib/steps/validate.ts';
import { connectBasics, connectReleases } from '../lib/store/services.ts';

const { mode, shadow, verboseHistory } = settings;
const services = { ...connectBasics(settings), releases: connectReleases(settings), mode, shadow, verboseHistory };

export const handler = step.validate.bind(null, services);
export const dryRun = step.dryRun.bind(null, services);
