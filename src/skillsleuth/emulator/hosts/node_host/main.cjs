// The Node host: loads a skill's handler and calls it as Lambda would, once for each request.
'use strict';

const vm = require('node:vm');

const channel = require('./channel.cjs');
const determinism = require('./determinism.cjs');
const environment = require('./environment.cjs');
const errors = require('./errors.cjs');
const { invoke } = require('./invocation.cjs');
const { loadHandler } = require('./loading.cjs');
const notOnLambda = require('./not-on-lambda.cjs');
const probes = require('./probes.cjs');
const timers = require('./timers.cjs');
require('./network.cjs');
require('./servers.cjs');

// Work that a handler starts and does not await, such as saving state, belongs to its turn. So a
// turn ends when Node has nothing left to do, or a little after the answer if that never comes.
let lingerMs = 500;
let linger = timers.setRealTimeout(giveUpWaiting, lingerMs).unref();
let turn = null;
let handler;
let lambda;

class Turn {
  body = null;
  notes = {};
  answered = false;
  held = null;

  // Lambda holds an answer that `waits` until the event loop is empty, and only then reads it.
  answer(value, waits = false) {
    if (this.answered) return;
    this.answered = true;
    if (turn === this) timers.noteAnswer();
    if (waits) this.held = { value };
    else this.read(value);
    if (turn === this) linger.refresh();
  }

  read(value) {
    try {
      this.body = value === null ? null : JSON.stringify(value) ?? null;
    } catch (error) {
      errors.report(error);
    }
  }

  fail(error) {
    if (turn === this) errors.report(error);
    this.answer(null);
  }

  note(name, stack = new Error().stack) {
    this.notes[name] = { stack };
  }
}

function giveUpWaiting() {
  if (!turn?.answered) return;
  if (channel.isAsking()) return void linger.refresh();
  lingerMs = Math.max(lingerMs / 4, 5);
  linger = timers.setRealTimeout(giveUpWaiting, lingerMs).unref();
  finish();
}

function finish() {
  if (!turn) return;
  if (turn.held) {
    turn.read(turn.held.value);
    if (timers.endless()) turn.note('endless-timer', timers.endless());
  }
  const { body } = turn;
  const notes = { ...notOnLambda.notes, ...turn.notes };
  turn = null;
  const waited = timers.endTurn();
  channel.awaitRequest();
  channel.send({ type: 'done', body, notes, waited, drew: determinism.drewRandom(), ...probes.take() });
}

async function load(message) {
  if (message.view && !handler) require('./view.cjs').show(message.view);
  environment.set(message);
  ({ lambda } = message);
  timers.reset(message.project, lambda.milliseconds);
  notOnLambda.watch(message.project);
  if (!handler) probes.begin(message.probes);
  handler = await loadHandler(message);
}

// Node knows where an ES module's syntax error is, but says so only if a script throws it.
function located(error) {
  if (!(error instanceof SyntaxError) || !error.stack.startsWith('SyntaxError')) return error;
  try {
    vm.runInNewContext('throw error', { error });
  } catch {
    // It is the same error.
  }
  return error;
}

channel.onRequest((message) => {
  const current = new Turn();
  turn = current;
  determinism.reset(message.seed, message.now);
  timers.beginTurn(message);
  if (message.type !== 'load') return invoke(handler, message.event, lambda, current);
  return load(message).then(
    () => current.answer(true),
    (error) => current.fail(located(error)),
  );
});
process.on('beforeExit', finish);
process.on('exit', () => turn && channel.send({ type: 'leaving', ...probes.take() }));

// A skill may give up if a database that it opens as it loads is out of reach. What it answers
// without one can still be heard.
const { exit } = process;
process.exit = (status) => {
  if (timers.isLoadingCutOff()) throw new Error(`it ended its process (status ${status})`);
  exit(status);
};
process.on('uncaughtException', (error) =>
  timers.isLoadingCutOff() ? errors.report(error) : turn?.fail(error),
);
// Lambda fails the request. Here the fault is reported, and what lies behind it is still explored.
process.on('unhandledRejection', (error) => turn && errors.report(error));

// Node would otherwise queue a turn's log in memory, and let it arrive with the next turn's.
for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking(true);
