// Tells which probes ran. They are put in by probes/rewriting.py.
'use strict';

const Module = require('module');

const { wrap } = require('./packages.cjs');
const { probed } = require('./probed-text.cjs');

const PROBE = /\{\/\*ran\$\*\/|\/\*ran\$\*\/[})]|\(__ran\$\[\d+\]=1,|__ran\$\[\d+\]=1;/g;

let ran = new Uint8Array(0);

const { _compile: compile } = Module.prototype;
Module.prototype._compile = function (source, file, ...rest) {
  return compile.call(this, probed(String(file), source), file, ...rest);
};

// A function's source may be run where there are no probes, as in a worker.
wrap(Function.prototype, 'toString', (toString) => toString().replace(PROBE, ''));

exports.expect = ({ count }) => {
  if (count <= ran.length) return;
  ran = new Uint8Array(count);
  Object.defineProperty(globalThis, '__ran$', { value: ran, configurable: true });
};

// Since this was last called.
exports.take = () => {
  let numbers = '';
  for (let number = 0; number < ran.length; number++) if (ran[number]) numbers += `,${number}`;
  ran.fill(0);
  return { ran: numbers.slice(1) };
};
