import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { delimiter } from 'node:path';
import { text } from 'node:stream/consumers';

/** A user's environment: no AWS account, nothing that calls home, and none of the checkout's tools or settings. */
export const userEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(ACTION_SELECTOR_CACHE_BUILDS$|AWS_|CDK_|VITEST|TSX_|NODE_ENV$|DEBUG$)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((dir) => !dir.includes('node_modules'))
    .join(delimiter),
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_REGION: 'us-east-1',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
  CDK_DISABLE_VERSION_CHECK: 'true',
  NO_COLOR: '1',
};

/** Runs a program to its end, as a user would. */
export async function execute([program, ...args], { cwd = '.', env = {} } = {}) {
  const child = spawn(program, args, { cwd, env: { ...userEnv, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, code };
}

/** Gives a program's standard output, and throws all that it printed if it fails. */
export async function succeed(command, options?) {
  const { stdout, stderr, code } = await execute(command, options);
  if (code !== 0) throw new Error(`${command.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}
