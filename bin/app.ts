import { readdirSync } from 'node:fs';
import { addSelectorStacks } from 'action-selector/cdk';
import { App } from 'aws-cdk-lib';
import { environments } from './environments.ts';

// Handlers make their SDK clients as they load, and those warn about a Node that they will never run on.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

const catalogs = Object.fromEntries(readdirSync('catalog').map((name) => [name, `catalog/${name}`]));

addSelectorStacks(new App(), { catalogs, environments });
