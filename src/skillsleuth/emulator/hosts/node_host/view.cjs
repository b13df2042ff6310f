// Leads the paths that Landlock shuts, such as /tmp, into a folder of the skill's own.
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { fileURLToPath } = require('node:url');

const ONE_PATH = `access appendFile chmod chown exists lstat mkdir mkdtemp open openAsBlob opendir
  readdir readFile readlink realpath rm rmdir stat statfs truncate unlink utimes writeFile`;
const TWO_PATHS = 'copyFile cp link rename symlink';
const IN_COMMAND = /(?<![^\s=:'"<>])\/(?:tmp|var\/task)(?![\w.-])[^\s'"]*/g;

// A proxy keeps what hangs on the function, such as realpath.native.
function intercept(owner, name, change) {
  if (typeof owner[name] !== 'function') return;
  const apply = (original, self, args) => Reflect.apply(original, self, change(args));
  owner[name] = new Proxy(owner[name], { apply });
}

function variants(name) {
  return [[fs, name], [fs, `${name}Sync`], [fs.promises, name]];
}

// No mode can change in the sandbox, so a file that is to be run is made anew with its mode.
function makeRunnable(args) {
  const mode = typeof args[1] === 'string' ? parseInt(args[1], 8) : args[1];
  try {
    const file = fs.realpathSync(args[0]);
    if (mode & 0o100 & ~fs.statSync(file).mode) {
      const content = fs.readFileSync(file);
      fs.unlinkSync(file);
      fs.writeFileSync(file, content, { mode });
    }
  } catch {
    // The real call says what is wrong.
  }
  return args;
}

exports.show = ({ root, kept }) => {
  const move = (given) => {
    let text = Buffer.isBuffer(given) ? given.toString() : given;
    if (given instanceof URL && given.protocol === 'file:') text = fileURLToPath(given);
    if (typeof text !== 'string' || !text.startsWith('/')) return given;
    const plain = `${path.normalize(text)}/`;
    return kept.some((folder) => plain.startsWith(`${folder}/`)) ? given : root + text;
  };
  const first = (count) => (args) => args.map((arg, at) => (at < count ? move(arg) : arg));
  const inCommand = (arg) => {
    if (Array.isArray(arg)) return arg.map(inCommand);
    if (typeof arg === 'string') return arg.replace(IN_COMMAND, move);
    return arg?.cwd ? { ...arg, cwd: move(arg.cwd) } : arg;
  };

  for (const [owner, name] of variants('chmod')) intercept(owner, name, makeRunnable);
  for (const [names, count] of [[ONE_PATH, 1], [TWO_PATHS, 2]]) {
    for (const [owner, name] of names.split(/\s+/).flatMap(variants)) {
      intercept(owner, name, first(count));
    }
  }
  intercept(process, 'chdir', first(1));
  intercept(Module, '_resolveFilename', first(1));
  for (const name of ['execFileSync', 'execSync', 'spawnSync']) {
    intercept(childProcess, name, inCommand);
  }
  // Every call that does not wait ends here.
  intercept(childProcess.ChildProcess.prototype, 'spawn', ([options]) => [
    { ...inCommand(options), file: inCommand(options.file), args: inCommand(options.args) },
  ]);
  Module.syncBuiltinESMExports();
};
