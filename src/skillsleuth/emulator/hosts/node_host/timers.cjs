// Timers on the set clock. When Node has nothing to do but wait, the next one fires at once, so a
// wait costs no real time. Each is also a real timer, for an event loop that is never idle.
'use strict';

const { AsyncResource } = require('node:async_hooks');
const fs = require('node:fs');
const nodeTimers = require('node:timers');
const { promisify } = require('node:util');

const channel = require('./channel.cjs');
const determinism = require('./determinism.cjs');

const real = { setTimeout, setInterval, setImmediate, clearTimeout };
const AFTER_ANSWER_MS = 500;
// Where a skill that keeps trying a blocked call is given up on.
const RETRYING = { milliseconds: 120_000, calls: 200 };

const pending = new Set();
let time = 0; // it passes only as timers fire
let turn = null;
let project = null;
let invocationMs = Infinity;
let isCutOff = false;

class Timer {
  scope = new AsyncResource('Timeout');
  holds = true; // as ref() does

  constructor(callback, delay, repeats, origin) {
    Object.assign(this, { callback, delay, repeats, origin });
    const start = repeats ? real.setInterval : real.setTimeout;
    const handle = (this.handle = start(() => this.onRealTime(), delay).unref());
    this.restart = handle.refresh.bind(handle);
    handle.ref = () => ((this.holds = true), handle);
    handle.unref = () => ((this.holds = false), handle);
    handle.hasRef = () => this.holds;
    handle.refresh = () => (this.schedule(), this.restart());
    this.schedule();
  }

  schedule() {
    Object.assign(this, { due: time + this.delay, turn });
    pending.add(this);
  }

  // Real time does not count between turns, when Lambda freezes a process, or while we are asked.
  onRealTime() {
    if (!turn || this.turn !== turn || !this.isLive) return;
    if (channel.isAsking()) this.restart();
    else this.fire();
  }

  // Node takes the callback from one that is cleared.
  get isLive() {
    return pending.has(this) && Boolean(this.handle._onTimeout);
  }

  fire() {
    pass(Math.max(this.due - time, 0));
    if (this.repeats) this.schedule();
    else pending.delete(this);
    this.scope.runInAsyncScope(this.callback, this.handle);
  }
}

function pass(milliseconds) {
  time += milliseconds;
  determinism.advance(milliseconds);
}

function live() {
  for (const timer of pending) if (!timer.isLive) pending.delete(timer);
  return [...pending];
}

// The next timer that the turn waits for, or one that comes before it.
function next() {
  const isAnswered = turn.answeredAt !== null;
  const mayFire = (timer) =>
    isAnswered
      ? !timer.repeats && timer.turn === turn && timer.due <= turn.answeredAt + AFTER_ANSWER_MS
      : timer.holds || !timer.repeats;
  const timers = live().filter(mayFire);
  if (!timers.some(({ holds }) => holds)) return null;
  return timers.reduce((first, timer) => (timer.due < first.due ? timer : first));
}

function skipAhead() {
  const timer = turn && next();
  if (!timer) return false;
  const wait = Math.max(timer.due - time, 0);
  if (turn.answeredAt === null) {
    if ((turn.blockedCalls || isCutOff) && !turn.delayed.size) turn.retried += wait;
    else turn.waited += wait;
  }
  const isEndless = turn.retried > RETRYING.milliseconds || turn.blockedCalls > RETRYING.calls;
  if (isEndless || turn.waited > turn.limit) {
    for (const each of live()) if (each.turn === turn) real.clearTimeout(each.handle);
    return false;
  }
  real.setImmediate(() => timer.isLive && timer.fire());
  return true;
}

// Nobody hears that the event loop is empty while a timer is left.
const { emit } = process;
process.emit = function (name, ...args) {
  return (name === 'beforeExit' && skipAhead()) || emit.call(this, name, ...args);
};

// Where the timer function was called, if that is in one of the skill's own files.
function ownCall(stack) {
  const frame = stack.split('\n')[2] ?? '';
  const file = frame.slice(frame.indexOf(project)).replace(/(\?fresh=\d+)?:\d+:\d+\)?$/, '');
  return project && file.startsWith(project) && !file.includes('/node_modules/') && { file, stack };
}

function onClock(start, repeats) {
  return (callback, given, ...args) => {
    if (typeof callback !== 'function') return start(callback);
    const delay = given >= 1 && given < 2 ** 31 ? Math.trunc(given) : 1;
    const origin = (repeats || delay >= invocationMs) && ownCall(new Error().stack);
    const call = function () {
      callback.apply(this, args);
    };
    const { handle } = new Timer(call, delay, repeats, origin);
    // A package's repeating timer would turn a handler that never answers into one that is late.
    return repeats && !origin ? handle.unref() : handle;
  };
}

const after = onClock(real.setTimeout, false);
const reallySleep = real.setTimeout[promisify.custom];

function sleep(delay, value, { signal, ref = true } = {}) {
  return new Promise((resolve) => {
    const abort = () => (real.clearTimeout(handle), resolve(reallySleep(0, value, { signal })));
    const handle = after(resolve, delay, value);
    if (!ref) handle.unref();
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort, { once: true });
  });
}

after[promisify.custom] = sleep;
for (const owner of [globalThis, nodeTimers]) {
  Object.assign(owner, { setTimeout: after, setInterval: onClock(real.setInterval, true) });
}
if (parseInt(process.versions.node, 10) > 14) require('node:timers/promises').setTimeout = sleep;
if (globalThis.AbortSignal?.timeout) {
  AbortSignal.timeout = (delay) => {
    const controller = new AbortController();
    const late = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    after(() => controller.abort(late), delay).unref();
    return controller.signal;
  };
}

function mayClear(file) {
  try {
    return /clear(Interval|Timeout)/.test(fs.readFileSync(file, 'utf8'));
  } catch {
    return true;
  }
}

// Where the skill started a timer that would keep Lambda's event loop from emptying in time.
exports.endless = () => {
  const isEndless = (timer) => (timer.repeats ? !mayClear(timer.origin.file) : timer.turn === turn);
  return live().find((timer) => timer.origin && timer.holds && isEndless(timer))?.origin.stack;
};

// Waits that follow are not held against the skill. A `lasting` lack, such as that of a database,
// is felt in later turns too.
exports.noteBlockedCall = (lasting) => {
  if (turn) turn.blockedCalls++;
  if (lasting || turn?.isLoading) isCutOff = true;
};

// Holds back a reply to `socket`, whose own time-out Node keeps by the real clock. The turn is let
// run to its end however late that is, so that nothing is left half done in the process.
exports.delay = (milliseconds, socket) =>
  new Promise((resolve) => {
    if (turn?.answeredAt !== null || turn.waited > turn.seconds * 1000) return resolve();
    turn.limit += milliseconds;
    const { timeout } = socket;
    const idle = timeout > 0 && after(() => socket.emit('timeout'), timeout);
    const { delayed } = turn;
    const end = () => {
      for (const handle of [idle, due]) real.clearTimeout(handle);
      socket.off('close', end);
      delayed.delete(end);
      resolve();
    };
    const due = after(end, milliseconds);
    delayed.add(end);
    socket.once('close', end);
  });

exports.isLoadingCutOff = () => Boolean(turn?.isLoading && turn.blockedCalls);

exports.beginTurn = ({ type, seconds }) => {
  turn = {
    waited: 0,
    retried: 0,
    blockedCalls: 0,
    delayed: new Set(),
    seconds,
    limit: seconds * 1000,
    isLoading: type === 'load',
    answeredAt: null,
  };
};

exports.noteAnswer = () => {
  if (!turn) return;
  turn.answeredAt = time;
  for (const end of turn.delayed) end();
};

// Returns the seconds of waiting that were skipped, and that count as the skill's.
exports.endTurn = () => {
  const { waited } = turn;
  turn = null;
  return waited / 1000;
};

exports.reset = (folder, milliseconds) => {
  for (const timer of live()) if (timer.origin) real.clearTimeout(timer.handle);
  project = `${folder}/`;
  invocationMs = milliseconds;
};

exports.setRealTimeout = real.setTimeout;
