import { ifSet, settings } from '../lib/settings.ts';
import { hold } from '../lib/steps/hold.ts';
import { connectBasics, connectNotices, connectResume, connectSending } from '../lib/store/services.ts';

const channels = ifSet('channels');

export const handler = hold.bind(null, {
  ...connectBasics(settings),
  ...connectSending({ outcomesQueue: channels ? settings.outcomesQueue : '' }, {}, channels),
  executions: connectResume(),
  notify: connectNotices(settings.approvalsTopic),
  deskUrl: ifSet('deskUrl'),
  maxApprovalsPerCaller: settings.maxApprovalsPerCaller,
});
