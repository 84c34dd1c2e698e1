import type { CdkCustomResourceEvent, CdkCustomResourceResponse } from 'aws-lambda';
import { settings } from '../lib/settings.ts';
import { publish } from '../lib/store/releases.ts';
import { connectCatalog, connectKey } from '../lib/store/services.ts';

const services = { store: connectCatalog(settings), key: connectKey(settings.signingKey) };

/** CloudFormation turns every property into text, so the two documents travel as JSON. */
type Properties = Record<'Manifest' | 'Release' | 'ValiditySeconds', string>;

/** Signs and publishes a release at deploy. Deleting the resource keeps every version, which old decisions rest on. */
export async function handler(event: CdkCustomResourceEvent<Properties>): Promise<CdkCustomResourceResponse> {
  if (event.RequestType === 'Delete') return {};
  const { Manifest, Release, ValiditySeconds } = event.ResourceProperties;
  const ReleaseId = await publish(services, {
    manifest: JSON.parse(Manifest),
    release: JSON.parse(Release),
    validitySeconds: Number(ValiditySeconds),
  });
  return { PhysicalResourceId: ReleaseId, Data: { ReleaseId } };
}
