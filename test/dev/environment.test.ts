import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { synthesize } from '../../lib/local/synthesize.ts';

it("gives actions the settings of the app's dev environment", async () => {
  const [home, catalog] = [process.cwd(), resolve('test/fixtures/effects')];
  mkdirSync('.action-selector', { recursive: true });
  const project = resolve(mkdtempSync('.action-selector/project-'));
  writeFileSync(join(project, 'cdk.json'), '{ "app": "node --import tsx app.ts" }');
  writeFileSync(
    join(project, 'tsconfig.json'),
    JSON.stringify({ extends: join(home, 'tsconfig.json'), include: [join(home, 'test'), '.'] }),
  );
  writeFileSync(
    join(project, 'app.ts'),
    `import { addSelectorStacks } from ${JSON.stringify(resolve('lib/cdk.ts'))};
    import { App, Duration } from 'aws-cdk-lib';
    const actions = { once: { timeout: Duration.minutes(15), environment: { COLOUR: 'red' } }, of_another_catalog: {} };
    const environments = { dev: { catalogs: ['effects'], actions }, prod: { catalogs: ['effects'] } };
    addSelectorStacks(new App(), { catalogs: { effects: ${JSON.stringify(catalog)} }, environments });`,
  );
  process.chdir(project);
  onTestFinished(() => {
    process.chdir(home);
    rmSync(project, { recursive: true });
  });

  const { dir, templateFile } = await synthesize({ catalog });
  const { Resources } = JSON.parse(readFileSync(join(dir, templateFile), 'utf8'));
  const functionOf = (id) => Object.values(Resources).find((it) => it.Properties?.Description === `The action ${id}`);
  expect(functionOf('once').Properties).toMatchObject({ Timeout: 900, Environment: { Variables: { COLOUR: 'red' } } });
  expect(functionOf('read').Properties.Timeout).toBe(30);
});

it('outlives an exception in a timer', () => {
  const script = `
    const { surviveHandlers } = await import('./lib/cli/terminal.ts');
    surviveHandlers();
    setTimeout(() => { throw new Error('Late.'); });
    setTimeout(() => console.log('alive'), 20);`;
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script];
  expect(spawnSync(process.execPath, args, { encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: 'alive\n',
    stderr: expect.stringContaining('A handler threw outside its call, as in a timer: Error: Late.'),
  });
});
