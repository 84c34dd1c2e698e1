import { settings } from '../lib/settings.ts';
import { hold } from '../lib/steps/hold.ts';
import { connectBasics, connectNotices } from '../lib/store/services.ts';

export const handler = hold.bind(null, { ...connectBasics(settings), notify: connectNotices(settings.approvalsTopic) });
