// Runs the skill's own files with their probes in, and tells which of those ran.
'use strict';

const Module = require('module');
const vm = require('vm');

const { afterLoading, wrap } = require('./packages.cjs');
const { fits, textsOf } = require('./probed-text.cjs');

// What probes/rewriting.py puts in.
const PROBE = /\{\/\*ran\$\*\/|\/\*ran\$\*\/[})]|\(__ran\$\[\d+\]=1,|__ran\$\[\d+\]=1;/g;

let ran = new Uint8Array(0);
let hasLookedOver = false;

function syntaxError(source) {
  try {
    vm.compileFunction(source);
    return '';
  } catch (error) {
    return error.message;
  }
}

const { _compile: compile } = Module.prototype;
Module.prototype._compile = function (source, file, ...rest) {
  const texts = textsOf(String(file));
  if (!fits(texts, source)) return compile.call(this, source, file, ...rest);
  // Probes must neither make a syntax error nor change one, whatever their parser took it for.
  if (!('isSound' in texts)) texts.isSound = syntaxError(source) === syntaxError(texts.probed);
  return compile.call(this, texts.isSound ? texts.probed : source, file, ...rest);
};

// A function's source may be run where there are no probes, as in a worker.
const { toString } = Function.prototype;
Function.prototype.toString = new Proxy(toString, {
  apply: (_, self) => toString.call(self).replace(PROBE, ''),
});

// It finds a file's map by reading the file, and the probes have moved the columns.
afterLoading(/^(@\w+\/)?source-map-support\/source-map-support\.js$/, (support) =>
  wrap(support, 'install', (install, options) => {
    const retrieveFile = (file) => (textsOf(file)?.isSound ? textsOf(file).probed : null);
    return install({ retrieveFile, ...options });
  }),
);

exports.begin = ({ count }) => {
  ran = new Uint8Array(count);
  Object.defineProperty(globalThis, '__ran$', { value: ran, configurable: true });
};

// Since this was last called. The first time, it also tells what was loaded without its probes.
exports.take = () => {
  let numbers = '';
  for (let at = ran.indexOf(1); at >= 0; at = ran.indexOf(1, at + 1)) numbers += `,${at}`;
  ran.fill(0);
  if (hasLookedOver) return { ran: numbers.slice(1) };
  hasLookedOver = true;
  const loaded = Object.keys(require.cache).map(textsOf);
  const untouched = loaded.filter((texts) => texts && !texts.isSound).map(({ name }) => name);
  return { ran: numbers.slice(1), untouched };
};
