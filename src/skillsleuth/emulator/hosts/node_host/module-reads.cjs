// Amends ES modules as Node reads them, on the releases where a hook for loading does
// harm: imported CommonJS then gets a lesser `require`, and goes past all that the host amends.
'use strict';

const fs = require('fs');
const Module = require('module');
const { fileURLToPath } = require('url');

const urls = require('./fresh-urls.cjs');
const { wrap } = require('./packages.cjs');
const { textsOf } = require('./probed-text.cjs');

const [major, minor] = process.versions.node.split('.').map(Number);
const isMended = major > 25 || (major === 24 && minor >= 16);
const expected = new Set();

exports.areAmended = Boolean(Module.registerHooks) && !isMended;

// Node is about to read what it has resolved. Any other read is the skill's.
exports.expect = (resolved) => {
  const { url } = resolved;
  const isFile = exports.areAmended && url.startsWith('file:');
  if (isFile && (urls.isMain(url) || textsOf(fileURLToPath(url))?.isModule)) expected.add(url);
  return resolved;
};

function amended(source, url, options) {
  if (options || !expected.delete(url?.href)) return source;
  return Buffer.from(urls.amended({ format: 'module', source }, url.href).source);
}

if (exports.areAmended) {
  wrap(fs, 'readFileSync', (read, ...args) => amended(read(...args), ...args));
  wrap(fs.promises, 'readFile', async (read, ...args) => amended(await read(...args), ...args));
}
