import { serveApi } from '../lib/intake/http/api.ts';
import { settings } from '../lib/settings.ts';
import { connectBasics, connectExecutions, connectReleases } from '../lib/store/services.ts';

const { intake, apiSource, release } = settings;

export const handler = serveApi.bind(null, {
  ...connectBasics(settings),
  executions: connectExecutions(settings),
  releases: connectReleases(settings),
  intake,
  apiSource,
  release,
});
