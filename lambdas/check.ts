import { settings } from '../lib/settings.ts';
import { check } from '../lib/steps/check.ts';
import { connectBasics, connectReleases } from '../lib/store/services.ts';

const { mode, shadow, verboseHistory } = settings;
const services = { ...connectBasics(settings), releases: connectReleases(settings), mode, shadow, verboseHistory };

export const handler = check.bind(null, services);
