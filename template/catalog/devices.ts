import { DynamoDBClient, QueryCommand } from '@aws-sdk/client-dynamodb';
import type { Option } from 'action-selector';

export const dynamo = new DynamoDBClient();

/** The owner is part of the key, so nobody can reach another person's device. */
export function deviceKey(owner: string, deviceId: string): Record<string, { S: string }> {
  return { owner: { S: owner }, deviceId: { S: deviceId } };
}

/** One person's devices, as the options of a pick. */
export async function devicesOf(table: string, owner: string): Promise<Option[]> {
  const query = new QueryCommand({
    TableName: table,
    KeyConditionExpression: '#owner = :owner',
    ExpressionAttributeNames: { '#owner': 'owner' },
    ExpressionAttributeValues: { ':owner': { S: owner } },
  });
  const { Items = [] } = await dynamo.send(query);
  return Items.map(({ deviceId, kind }) => ({ value: `${deviceId?.S}`, label: `${kind?.S} ${deviceId?.S}` }));
}
