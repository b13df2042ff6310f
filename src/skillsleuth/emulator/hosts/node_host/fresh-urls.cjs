// Node imports a URL once. Passing ?fresh=N from the entry down to the skill's own files makes
// them load again, while its packages stay loaded. The N of a program's entry begins with a zero.
'use strict';

const { fileURLToPath } = require('url');

const { fits, textsOf } = require('./probed-text.cjs');

// Under Landlock a layer is not at /opt.
function inLayers(specifier) {
  const layers = process.env.SKILLSLEUTH_OPT;
  return layers ? specifier.replace(/^(file:\/\/)?\/opt(?=\/)/, () => layers) : specifier;
}

function freshened(resolved, { parentURL }) {
  const fresh = parentURL?.match(/\?fresh=0?(\d+)$/)?.[1];
  const isOwn = resolved.url.startsWith('file:') && !/\/node_modules\/|\?/.test(resolved.url);
  return fresh && isOwn ? { ...resolved, url: `${resolved.url}?fresh=${fresh}` } : resolved;
}

const isMain = (url) => /\?fresh=0\d+$/.test(url);

// A program knows that it is the main one by its own URL, which must then have no query.
function asMain(loaded, url) {
  if (!isMain(url)) return loaded;
  const meta = JSON.stringify({ url: url.split('?')[0], main: true });
  const source = Buffer.from(loaded.source).toString().replace(/^#!/, '//');
  return { ...loaded, source: `Object.assign(import.meta, ${meta}); ${source}` };
}

function amended(loaded, url) {
  if (loaded.format !== 'module' || !url.startsWith('file:')) return loaded;
  const texts = textsOf(fileURLToPath(url));
  return asMain(fits(texts, loaded.source) ? { ...loaded, source: texts.probed } : loaded, url);
}

module.exports = { inLayers, freshened, isMain, amended };
