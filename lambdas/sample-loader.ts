import type { CdkCustomResourceEvent, CdkCustomResourceResponse } from 'aws-lambda';
import { loadSample, type Sample } from '../lib/store/samples.ts';

export async function handler(event: CdkCustomResourceEvent<Sample>): Promise<CdkCustomResourceResponse> {
  if (event.RequestType !== 'Delete') await loadSample(event.ResourceProperties);
  return {};
}
