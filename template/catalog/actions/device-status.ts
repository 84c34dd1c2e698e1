import { GetItemCommand } from '@aws-sdk/client-dynamodb';
import { defineAction, fromCaller, quoted } from 'action-selector';
import * as z from 'zod';
import { deviceKey, dynamo } from '../devices.ts';

const assetTag = z.string().regex(/^DEV-\d{4}$/);

export default defineAction({
  id: 'device_status',
  description: 'Tell the caller the status of one of their devices.',
  examples: [
    'What is the status of DEV-4821?',
    'Is my laptop still active?',
    'Check on my phone for me',
    'Tell me what state my laptop is in',
  ],
  effect: 'read',
  params: {
    // The model can only copy the id from the request, and has no say in the owner.
    deviceId: quoted(assetTag.max(8).describe("The device's asset tag."), { prefix: 'DEV-' }),
    owner: fromCaller('subject'),
  },
  async handler({ owner, deviceId }, { resource }) {
    const Key = deviceKey(owner, deviceId);
    const { Item } = await dynamo.send(new GetItemCommand({ TableName: resource('devices'), Key }));
    return { state: Item?.state?.S ?? null };
  },
  reply: ({ state }, { deviceId }) => (state ? `${deviceId} is ${state}.` : 'You have no such device.'),
});
