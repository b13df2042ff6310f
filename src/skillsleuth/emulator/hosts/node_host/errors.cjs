// Reports exceptions, including those that a framework hands to the skill's own error handler.
'use strict';

const Module = require('node:module');

const channel = require('./channel.cjs');

Error.stackTraceLimit = 40;

function report(error, handled = false) {
  channel.send({
    type: 'error',
    name: String(error?.name ?? 'Error'),
    message: String(error?.message ?? (typeof error === 'object' ? '' : error)),
    stack: String(error?.stack ?? ''),
    handled,
  });
}

// The method through which each framework passes an error, always as the second argument.
const ERROR_ROUTES = [
  { package: 'ask-sdk', method: 'getErrorHandler' },
  { package: 'voxa', method: 'handleErrors' },
];
const watched = new WeakSet();

function watch(candidate, method) {
  const prototype = typeof candidate === 'function' && candidate.prototype;
  if (!prototype || watched.has(prototype) || !Object.hasOwn(prototype, method)) return;
  watched.add(prototype);
  const original = prototype[method];
  prototype[method] = function (input, error, ...rest) {
    report(error, true);
    return original.call(this, input, error, ...rest);
  };
}

// alexa-app calls a function that the skill assigns to `app.error`.
function watchAssignment(prototype) {
  const assigned = Symbol('error');
  Object.defineProperty(prototype, 'error', {
    set(handler) {
      this[assigned] = handler;
    },
    get() {
      const handler = this[assigned];
      if (!handler) return handler;
      return (error, ...rest) => {
        report(error, true);
        return handler.call(this, error, ...rest);
      };
    },
  });
}

const { load } = Module.prototype;
Module.prototype.load = function (file) {
  load.call(this, file);
  if (file.endsWith('/node_modules/alexa-app/index.js')) {
    watchAssignment(this.exports.app.prototype);
  }
  for (const route of ERROR_ROUTES) {
    if (!file.includes(`/node_modules/${route.package}`) || !this.exports) continue;
    const candidates = [this.exports, ...Object.values(this.exports)];
    for (const candidate of candidates) watch(candidate, route.method);
  }
};

exports.report = report;
