// The Node host: loads a skill's handler and calls it as Lambda would, once for each request.
'use strict';

const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const channel = require('./channel.cjs');
const determinism = require('./determinism.cjs');
const errors = require('./errors.cjs');
require('./network.cjs');

// Work that a handler starts and does not await, such as saving state, belongs to its turn. So a
// turn ends when Node has nothing left to do, or a little after the answer if that never comes.
let lingerMs = 500;
let turn = null;
let handler;
let generation = 0;

function run(message, start) {
  const current = { body: null, answered: false, linger: null };
  turn = current;
  determinism.reset(message.seed, message.now);
  channel.hold(false);
  const answer = (value) => {
    if (current.answered) return;
    current.answered = true;
    try {
      current.body = value === null ? null : JSON.stringify(value) ?? null;
    } catch (error) {
      errors.report(error);
    }
    if (turn === current) current.linger = setTimeout(giveUpWaiting, lingerMs).unref();
  };
  const fail = (error) => {
    errors.report(error);
    answer(null);
  };
  current.fail = fail;
  try {
    start(answer, fail);
  } catch (error) {
    fail(error);
  }
}

function giveUpWaiting() {
  if (channel.isAsking()) return void turn.linger.refresh();
  lingerMs = Math.max(lingerMs / 4, 5);
  finish();
}

function finish() {
  if (!turn) return;
  const { body, linger } = turn;
  turn = null;
  clearTimeout(linger);
  channel.hold(true);
  channel.send({ type: 'done', body, drew: determinism.drewRandom() });
}

function invoke(event, answer, fail) {
  const done = (error, value) => (error ? fail(error) : answer(value));
  const context = {
    functionName: 'skill',
    functionVersion: '$LATEST',
    invokedFunctionArn: 'arn:aws:lambda:us-east-1:123456789012:function:skill',
    awsRequestId: event.request.requestId,
    memoryLimitInMB: '512',
    logGroupName: '/aws/lambda/skill',
    logStreamName: 'skill',
    callbackWaitsForEmptyEventLoop: true,
    getRemainingTimeInMillis: () => 8000,
    succeed: answer,
    fail,
    done,
  };
  const result = handler(event, context, done);
  // An async handler may still answer by callback, so resolving to nothing is not yet an answer.
  if (result?.then) result.then((value) => value === undefined || answer(value), fail);
}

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

async function load({ project, entry, function: name, variables, view }) {
  if (view && !handler) require('./view.cjs').show(view);
  Object.assign(process.env, variables);
  for (const file of Object.keys(require.cache)) {
    if (file.startsWith(project + path.sep)) delete require.cache[file];
  }
  let exported;
  if (isModule(entry)) {
    if (generation++ === 0) Module.register('./fresh-imports.mjs', pathToFileURL(__filename));
    exported = await import(`${pathToFileURL(entry)}?fresh=${generation}`);
  } else {
    exported = Module.createRequire(entry)(entry);
  }
  handler = exported[name] ?? exported.default?.[name];
  if (typeof handler !== 'function') {
    throw new TypeError(`${entry} exports no function named "${name}"; name it with --handler`);
  }
  return true;
}

channel.onRequest((message) =>
  run(message, (answer, fail) => {
    if (message.type === 'load') load(message).then(answer, fail);
    else invoke(message.event, answer, fail);
  }),
);
process.on('beforeExit', finish);
process.on('uncaughtException', (error) => turn?.fail(error));
// Lambda's older runtimes let the answer through, and so it is still explored.
process.on('unhandledRejection', (error) => turn && errors.report(error));

// Node would otherwise queue a turn's log in memory, and let it arrive with the next turn's.
for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking(true);
