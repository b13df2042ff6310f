// The skill's own files with probes in. They lie beside its copy, so it still reads its own text.
'use strict';

const { readFileSync } = require('fs');

const { parse } = JSON;
const { SKILLSLEUTH_PROJECT: project } = process.env;
const known = new Map();

// The source is left as it is if it is not the one that the probes were put into.
exports.probed = (file, source) => {
  if (!file.startsWith(`${project}/`) || file.includes('/node_modules/')) return source;
  if (!known.has(file)) {
    try {
      const place = `${project}/../probed${file.slice(project.length)}.probed`;
      known.set(file, parse(readFileSync(place, 'utf8')));
    } catch {
      return source;
    }
  }
  const [plain, probed] = known.get(file);
  return String(source).replace(/^\ufeff/, '') === plain ? probed : source;
};
