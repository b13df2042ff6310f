// The skill's own files with probes in. They lie beside its copy, so it still reads its own text.
'use strict';

const { existsSync, readFileSync } = require('fs');

const { parse } = JSON;
const { SKILLSLEUTH_PROJECT: project } = process.env;
const known = new Map();

function read(name) {
  const place = `${project}/../probed/${name}.probed`;
  return existsSync(place) ? { name, ...parse(readFileSync(place, 'utf8')) } : null;
}

exports.textsOf = (file) => {
  if (!file.startsWith(`${project}/`) || file.includes('/node_modules/')) return null;
  if (!known.has(file)) known.set(file, read(file.slice(project.length + 1)));
  return known.get(file);
};

// A hook of the skill's, such as Babel's, may have changed what the probes were put into.
exports.fits = (texts, source) =>
  Boolean(texts) && texts.plain === String(source).replace(/^\ufeff/, '');
