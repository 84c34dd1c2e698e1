import { ifSet, settings } from '../lib/settings.ts';
import { record } from '../lib/steps/record.ts';
import { connectBasics, connectDelivery } from '../lib/store/services.ts';

const { mode, shadow, verboseHistory } = settings;

export const handler = record.bind(null, {
  ...connectBasics(settings),
  ...connectDelivery(settings, {}, ifSet('channels')),
  mode,
  shadow,
  verboseHistory,
});
