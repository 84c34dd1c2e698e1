import type { ActionSelector } from 'action-selector/cdk';

/** What the actions use. Each has its own IAM role, which gets only what is granted here. */
export default function resources(selector: ActionSelector): void {
  const devices = selector.addTable('Devices', { partitionKey: 'owner', sortKey: 'deviceId' });
  selector.addSampleItems(devices, [
    { owner: 'emp-1', deviceId: 'DEV-1001', kind: 'laptop', state: 'active' },
    { owner: 'emp-1', deviceId: 'DEV-1002', kind: 'phone', state: 'active' },
    { owner: 'emp-2', deviceId: 'DEV-2001', kind: 'laptop', state: 'active' },
  ]);

  const deviceStatus = selector.action('device_status');
  deviceStatus.bind('devices', devices.tableName);
  devices.grant(deviceStatus, 'dynamodb:GetItem');

  const findDevice = selector.lookup('lock_device');
  findDevice.bind('devices', devices.tableName);
  devices.grant(findDevice, 'dynamodb:Query');

  const lockDevice = selector.action('lock_device');
  lockDevice.bind('devices', devices.tableName);
  devices.grant(lockDevice, 'dynamodb:UpdateItem');
}
