import { execFileSync } from 'node:child_process';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ownFile } from '../lib/package-root.ts';
import { BENCH_DIR, bundled } from './bundled.ts';
import { fixed, interleave, printTable } from './figures.ts';

const ROUNDS = 7;

/** Enough for Decode and Validate to start. Loading calls nothing. */
const ENV = {
  AWS_REGION: 'us-east-1',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  ...{ ENVIRONMENT: 'bench', LEDGER_TABLE: 'ledger', CATALOG_TABLE: 'catalog', SIGNING_KEY: 'key' },
  ...{ MODE: 'live', SHADOW: '{}', VERBOSE_HISTORY: 'false', MODEL_ID: 'model', MODEL_FAMILY: 'model' },
};

const COMMANDS = {
  dynamodb: 'DynamoDBClient, BatchGetItemCommand, GetItemCommand, PutItemCommand, QueryCommand',
  kms: 'KMSClient, VerifyCommand',
  'bedrock-runtime': 'BedrockRuntimeClient, ConverseCommand',
};

/** A bundle of nothing but the SDK clients and commands that a function needs. */
function floorOf(name: string, clients: readonly (keyof typeof COMMANDS)[]): string {
  const file = join(BENCH_DIR, `${name}-floor.ts`);
  const lines = clients.map((client) => {
    const [names, from] = [COMMANDS[client], `from '@aws-sdk/client-${client}'`];
    return `import { ${names} } ${from}; export { ${names} }; new ${names.split(',')[0]}();`;
  });
  mkdirSync(BENCH_DIR, { recursive: true });
  writeFileSync(file, lines.join('\n'));
  return bundled(file);
}

/** The CPU time that a new process takes to load a file. */
function loadMs(file: string): number {
  const script =
    'const before = process.cpuUsage(); require(process.argv[1]); const { user, system } = process.cpuUsage(before);' +
    'process.stdout.write(String((user + system) / 1000)); process.exit()';
  return Number(execFileSync(process.execPath, ['-e', script, file], { env: ENV }));
}

export async function printBundles(): Promise<void> {
  const cedar = createRequire(import.meta.url).resolve('@cedar-policy/cedar-wasm/nodejs');
  const files: Record<string, string> = {
    Decode: bundled(ownFile('lambdas/decode.ts')),
    "Decode's floor": floorOf('decode', ['dynamodb', 'kms', 'bedrock-runtime']),
    Validate: bundled(ownFile('lambdas/validate.ts')),
    "Validate's floor": floorOf('validate', ['dynamodb', 'kms']),
    TypeChat: bundled(ownFile('bench/peers/typechat.ts')),
    'Agent loop': bundled(ownFile('bench/peers/agent.ts')),
    "Cedar's WebAssembly": cedar,
  };
  const takers = Object.values(files).map((file) => () => loadMs(file));
  const fastest = (await interleave(ROUNDS, takers)).map((samples) => Math.min(...samples));
  const names = Object.keys(files);
  printTable([
    ['Bundle', 'KB', 'Load, ms of CPU', '÷ its floor'],
    ...Object.entries(files).map(([name, file], index) => {
      const { size } = statSync(file === cedar ? join(dirname(cedar), 'cedar_wasm_bg.wasm') : file);
      const [ms = 0, floorMs] = [fastest[index], fastest[names.indexOf(`${name}'s floor`)]];
      return [name, size / 1000, ms, floorMs ? fixed(ms / floorMs, 2) : ''];
    }),
  ]);
}
