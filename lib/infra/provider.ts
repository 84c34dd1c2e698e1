import { Provider } from 'aws-cdk-lib/custom-resources';
import { Construct } from 'constructs';
import type { Core } from './core.ts';
import { functionBasics, type SelectorFunction } from './selector-function.ts';
import { acknowledge } from './validation.ts';

/** The service token of custom resources that `fn` handles. The CDK's provider answers even if `fn` crashes. */
export function serviceTokenOf(fn: SelectorFunction, { options }: Core): string {
  const scope = new Construct(fn, 'Responder');
  const { role, logGroup } = functionBasics(scope, options);
  const { vpc, vpcSubnets, securityGroups } = options;
  const props = { onEventHandler: fn.lambda, frameworkOnEventRole: role, logGroup, vpc, vpcSubnets, securityGroups };
  acknowledge(scope, 'AwsSolutions-IAM5', "The CDK's provider may invoke every version of this one function.");
  acknowledge(scope, 'AwsSolutions-L1', "The CDK chooses its provider's runtime.");
  return new Provider(scope, 'Provider', props).serviceToken;
}

/** JSON that CloudFormation leaves alone: it mangles text outside ASCII, and expands `{{resolve:...}}`. */
export function inertJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[^ -~]|\{(?=\{|Token\[)/g, escaped);
}
