import { bedrockModel } from '../lib/model/bedrock.ts';
import { settings } from '../lib/settings.ts';
import { decode } from '../lib/steps/decode.ts';
import { connectBasics, connectReleases } from '../lib/store/services.ts';
import { measure } from '../lib/store/telemetry.ts';

const { mode, verboseHistory, modelId, modelFamily } = settings;
const services = {
  ...connectBasics(settings),
  releases: connectReleases(settings),
  model: bedrockModel(),
  measure,
  modelId,
  modelFamily,
  mode,
  verboseHistory,
};

export const handler = decode.bind(null, services);
