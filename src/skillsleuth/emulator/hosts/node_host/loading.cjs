// Loads a skill's entry afresh, and finds what takes its requests.
'use strict';

const fs = require('fs');
const Module = require('module');
const path = require('path');
const { pathToFileURL } = require('url');

const apps = require('./apps.cjs');
const databases = require('./databases.cjs');
const dataFiles = require('./data-files.cjs');
const errors = require('./errors.cjs');
const urls = require('./fresh-urls.cjs');
const reads = require('./module-reads.cjs');
const { afterLoading } = require('./packages.cjs');
const servers = require('./servers.cjs');
const { setRealTimeout } = require('./timers.cjs');

// These hold the one Express app to which a Jovo skill adds its route.
const HOLDS_ROUTES =
  /\/node_modules\/(jovo-framework\/(dist\/src\/)?(index|server)\.js$|@jovotech\/server-express\/)/;

// The last two keep Jovo from looking for a tunnel and its debugger, which would be blocked calls.
const JOVO_FLAGS = ['--webhook', '--bst-proxy', '--disable-jovo-debugger'];
const FACTORY = /\(\)$|^(create|make|build|init)_?(app|server)$/i;

const SECONDS_TO_LISTEN = 15;

let generation = 0;
let isProgram = false;
let lastApp;
let hasFileDatabase = false;

afterLoading(/^@jovotech\/db-filedb\//, () => (hasFileDatabase = true));

function isModule(file) {
  if (!file.endsWith('.js')) return file.endsWith('.mjs');
  const description = nearestPackage(path.dirname(file));
  return Boolean(description) && /"type"\s*:\s*"module"/.test(fs.readFileSync(description));
}

function nearestPackage(folder) {
  const description = path.join(folder, 'package.json');
  if (fs.existsSync(description)) return description;
  const parent = path.dirname(folder);
  return parent === folder ? null : nearestPackage(parent);
}

// In later Nodes, a thread for the hooks would set aside more memory than a skill may have.
function hookImports() {
  if (!Module.registerHooks) {
    Module.register?.('./fresh-imports.mjs', pathToFileURL(__filename));
    return;
  }
  Module.registerHooks({
    resolve: (name, context, next) =>
      reads.expect(urls.freshened(next(urls.inLayers(name), context), context)),
    ...(!reads.areAmended && { load: (url, context, next) => urls.amended(next(url, context), url) }),
  });
}

async function loadAfresh({ project, entry, probes }) {
  apps.forget();
  for (const file of Object.keys(require.cache)) {
    const isStale = file.startsWith(project + path.sep) || (lastApp && HOLDS_ROUTES.test(file));
    if (isStale) delete require.cache[file];
  }
  const isScript = !isModule(entry);
  if ((!isScript || probes.hasModules) && generation++ === 0) hookImports();
  if (isScript) {
    return isProgram ? Module._load(entry, null, true) : Module.createRequire(entry)(entry);
  }
  return import(`${pathToFileURL(entry)}?fresh=${isProgram ? 0 : ''}${generation}`);
}

function runAsProgram(entry) {
  isProgram = true;
  const isJovo = /--webhook|isWebhook|Webhook\.listen/.test(fs.readFileSync(entry));
  process.argv.splice(1, Infinity, entry, ...(isJovo ? JOVO_FLAGS : []));
  // A program that forks workers is one of them.
  Object.assign(require('cluster'), { isMaster: false, isPrimary: false, isWorker: true });
  require('cluster').worker = { id: 1, process };
}

function named(exported, name) {
  const within = (owner) => name.split('.').reduce((value, key) => value?.[key], owner);
  return within(exported) ?? within(exported?.default) ?? (name === 'default' ? exported : null);
}

// An alexa-app or ASK SDK skill that is exported for some other program to serve.
function handlerOfSkill(skill) {
  if (skill?.intents && typeof skill.request === 'function') {
    return async (event) => skill.request(event);
  }
  if (skill?.requestDispatcher) return async (event, context) => skill.invoke(event, context);
  return undefined;
}

async function exportedApp(exported) {
  for (const value of [exported, exported?.default, exported?.app, exported?.server]) {
    const app = await apps.recognise(value);
    if (app) return app;
  }
  return undefined;
}

// If Node runs out of work first, it never will listen.
async function awaitServer(entry) {
  const giveUp = () => {
    const never = `${entry} ended without starting a web server; name the handler with --handler`;
    errors.report(errors.takeSuspect() ?? new Error(never));
  };
  process.prependOnceListener('beforeExit', giveUp);
  let timer;
  const late = new Promise((resolve, reject) => {
    const waits = `${entry} did not start to listen within ${SECONDS_TO_LISTEN} s`;
    timer = setRealTimeout(reject, SECONDS_TO_LISTEN * 1000, new Error(waits)).unref();
  });
  const outcomes = [servers.whenStarted(), databases.whenStranded(), late];
  const stranded = await Promise.race(outcomes).finally(() => {
    clearTimeout(timer);
    databases.stopWaiting();
    process.off('beforeExit', giveUp);
  });
  return apps.running() ?? apps.recognise(stranded);
}

function serve(app, project) {
  if (app.app && app.app === lastApp?.app) throw new Error('its routes outlive a reload');
  lastApp = app;
  dataFiles.keep(path.dirname(project));
  return apps.handlerOf(app, project);
}

async function findHandler(message) {
  const { project, entry, function: name, calling } = message;
  if (!name && !isProgram) runAsProgram(entry);
  if (isProgram || calling === 'web') databases.beginStart();
  dataFiles.restore();
  errors.takeSuspect();
  const exported = await loadAfresh(message);
  if (isProgram) {
    const app = apps.running() ?? (await exportedApp(exported));
    if (app) return serve(app, project);
    // It may listen only in development.
    const handler = named(exported, 'handler');
    if (typeof handler === 'function') return apps.behindGateway(handler, project);
    return handlerOfSkill(exported) ?? serve(await awaitServer(entry), project);
  }
  let value = named(exported, name.replace(/\(\)$/, ''));
  if (typeof value === 'function' && FACTORY.test(name)) value = await value();
  const app = await apps.recognise(value, calling);
  if (app) return serve(app, project);
  const handler = typeof value === 'function' ? value : handlerOfSkill(value);
  if (handler) {
    if (hasFileDatabase) dataFiles.keep(path.dirname(project));
    return apps.behindGateway(handler, project);
  }
  const other = apps.running() ?? (await exportedApp(exported));
  if (other) return serve(other, project);
  const source = fs.readFileSync(entry, 'utf8');
  if (calling === 'web' || /\.listen\(|\bhapi\b/.test(source)) {
    return findHandler({ ...message, function: '' });
  }
  throw new TypeError(`${entry} exports no function named "${name}"; name it with --handler`);
}

// Jovo 2 and 3 read config.js and i18n/ from the working directory, and are deployed from src/.
function enterJovoSources(entry) {
  const folder = path.dirname(entry);
  const isJovo = /['"]jovo-framework['"]/.test(fs.readFileSync(entry));
  if (isJovo && fs.existsSync(path.join(folder, 'config.js'))) process.chdir(folder);
}

let hasBegun = false;

exports.loadHandler = (message) => {
  if (!hasBegun) {
    // After the view of the file system is in place, so as to be the last to see a read fail.
    servers.supplyCertificates();
    enterJovoSources(message.entry);
  }
  hasBegun = true;
  return findHandler(message);
};
