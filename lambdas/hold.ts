import { settings } from '../lib/settings.ts';
import { hold } from '../lib/steps/hold.ts';
import { connectBasics, connectNotices, connectResume } from '../lib/store/services.ts';

export const handler = hold.bind(null, {
  ...connectBasics(settings),
  executions: connectResume(),
  notify: connectNotices(settings.approvalsTopic),
  maxApprovalsPerCaller: settings.maxApprovalsPerCaller,
});
