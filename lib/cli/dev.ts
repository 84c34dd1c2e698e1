import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { DevServer } from '../local/dev-server.ts';
import { reloadOnChange } from '../local/reload.ts';
import { DevState } from '../local/state.ts';
import { synthesize } from '../local/synthesize.ts';
import { UsageError } from '../usage-error.ts';
import { addressesOf, describeDev, describeReload } from './dev-report.ts';
import { chooseModel, explainingFailures, type ModelOptions } from './models.ts';
import { catalogOption, example, integerBetween, jsonOption, modelOption, modelUrlOption } from './options.ts';
import { print, printJson, showProblems, surviveHandlers, warn } from './terminal.ts';

interface Options extends ModelOptions {
  readonly catalog: string;
  readonly port: number;
  readonly allowOrigin?: readonly string[];
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command('dev')
    .description('serve the HTTP API, the queues and the playground on 127.0.0.1, with state on disk')
    .option('--port <n>', 'the port, or 0 for any free one', integerBetween(0, 65_535), 8787)
    .option('--allow-origin <origin>', 'let pages of this origin call the API; repeat it for more', addOrigin)
    .addOption(catalogOption())
    .addOption(modelOption())
    .addOption(modelUrlOption())
    .addOption(jsonOption())
    .addHelpText('after', example('dev --port 8787', 'dev --allow-origin http://localhost:5173'))
    .action(dev);
}

function addOrigin(text: string, earlier: readonly string[] = []): string[] {
  const url = /^https?:\/\/[^*]+$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (url?.href === `${url?.origin}/`) return [...earlier, url.origin];
  throw new InvalidArgumentError('Name one origin, with no path or wildcard, such as http://localhost:5173');
}

async function dev(options: Options): Promise<void> {
  const state = new DevState(options.catalog);
  const other = await state.running();
  if (other) throw new UsageError(`dev is already running for this catalog, as process ${other.pid}. Stop it first.`);

  const server = new DevServer(state, options.allowOrigin);
  await server.listen(options.port);
  const stopping = new AbortController();
  // Not `once`: npx passes on the Ctrl-C that this process has already had, and that must not cut the closing short.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort());
  try {
    await serve(server, options, stopping.signal);
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  } finally {
    stopping.abort();
    await server.close();
  }
  // Handlers run in this process, and one may have left a timer or a connection open.
  process.exit();
}

async function serve(server: DevServer, options: Options, signal: AbortSignal): Promise<void> {
  const { catalog } = options;
  const [assembly, { id: modelId, ask }] = await Promise.all([
    synthesize({ catalog }, () => warn('Synthesizing the stack…'), signal),
    // A first run downloads the model, which Ctrl-C should not have to wait for.
    Promise.race([chooseModel(options), once(signal, 'abort').then(() => Promise.reject(signal.reason))]),
  ]);
  const serving = { assembly, model: explainingFailures(ask), modelId, onLog: showProblems };
  surviveHandlers();
  const stack = await server.serve(serving);
  if (options.json) printJson(addressesOf(server, stack));
  else print(describeDev(server, stack, catalog));

  await reloadOnChange(server, {
    catalog,
    serving,
    signal,
    onStart: () => warn('The catalog changed. Reloading…'),
    onEnd: (result) => warn(describeReload(result)),
  });
}
