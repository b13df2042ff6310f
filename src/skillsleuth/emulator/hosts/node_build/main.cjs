// Compiles a skill's copy. It reads a job from standard input, and runs none of the skill's code.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const job = JSON.parse(fs.readFileSync(0, 'utf8'));
const ts = require(path.join(job.tools[0], 'typescript'));
const { copyAssets, isInside, isModule, linkCopied, outputFor, specifierFor, write } =
  require('./files.cjs');
const { readSettings } = require('./settings.cjs');

// Their declarations take seconds to read, and hold nothing that changes the output.
const HUGE = /^(aws-sdk|@aws-sdk|aws-cdk|@aws-cdk|googleapis|@google-cloud|firebase|openai)/;
const ONLY_IN_MODULES = /\bimport\.meta\b|^(?:(?:export )?(?:const|let|var) [^=\n]+= )?await /m;

const sources = job.sources.filter(({ file }) => fs.existsSync(file));
const targets = new Map(sources.map((source) => [source.file, source.targets]));
const built = new Map();
const result = { errors: [], settings: [] };
const shown = (file) => path.relative(job.project, file);
const said = (diagnostic) => ts.flattenDiagnosticMessageText(diagnostic.messageText, ' ');

function createProgram(files, options) {
  const host = ts.createCompilerHost(options);
  host.resolveModuleNameLiterals = (literals, importer) =>
    literals.map(({ text }) => {
      if (HUGE.test(text)) return {};
      const own = targets.get(importer)?.[text];
      const extension = own && path.extname(own);
      return /^\.[cm]?tsx?$/.test(extension)
        ? { resolvedModule: { resolvedFileName: own, extension } }
        : ts.resolveModuleName(text, importer, options, host);
    });
  return ts.createProgram(files, options, host);
}

function compile(config, reached, needsModules) {
  const settings = readSettings(ts, job, config, reached, needsModules);
  result.settings.push(...settings.problems.slice(0, 1).map((each) => [shown(config), said(each)]));
  const program = createProgram(settings.files, settings.options);
  for (const file of settings.files) {
    const source = program.getSourceFile(file);
    const isReached = reached.includes(file);
    if (!source || (!isReached && (targets.has(file) || built.has(file)))) continue;
    const made = { asModule: settings.isModule(source), isLenient: settings.isLenient };
    program.emit(source, (name, text) => (made[name.endsWith('.map') ? 'map' : 'text'] = text));
    if (made.text === undefined) continue;
    built.set(file, { ...made, output: outputFor(file, settings, made.asModule) });
    // JavaScript may be in a dialect that only Babel knows.
    const [error] = isReached && /tsx?$/.test(file) ? program.getSyntacticDiagnostics(source) : [];
    const line = error && source.getLineAndCharacterOfPosition(error.start).line + 1;
    if (error) result.errors.push([shown(file), line, said(error)]);
  }
  return settings;
}

// Aliases, .ts endings and the like become the paths of the files that were made.
function withRealPaths(file, { text, output, asModule, isLenient }) {
  const named = ts.preProcessFile(text, true, true).importedFiles;
  for (const { fileName: name, pos } of named.reverse()) {
    const target = Object.hasOwn(targets.get(file) ?? {}, name) && targets.get(file)[name];
    const end = pos + name.length + 2;
    // Node completes no path in a module, so there a missing ending is the skill's own mistake.
    const isBare = name.startsWith('.') && !/\.([cm]?[jt]sx?|json)$/.test(name);
    if (!target || text.slice(pos + 1, end - 1) !== name) continue;
    if (asModule && isBare && !isLenient && text.slice(pos - 8, pos) !== 'require(') continue;
    const isUntyped = asModule && isLenient && target.endsWith('.json') && text[end] === ';';
    const specifier = specifierFor(output, built.get(target)?.output ?? target);
    const type = isUntyped ? ' with { type: "json" }' : '';
    text = text.slice(0, pos) + specifier + type + text.slice(end);
  }
  return text;
}

// Bundlers differ on what `import * as m` gives, so it is the module itself, which serves for all.
const WHOLE =
  "(m) => Object(m) !== m || !Object.isExtensible(m) ? __star(m) : m.__esModule || 'default' in m" +
  " ? m : Object.defineProperty(m, 'default', { value: m, configurable: true, writable: true })";

// No line moves.
function lenient(text, asModule) {
  if (!asModule) return text.replace('var __importStar = ', `$&${WHOLE}, __star = `);
  const given = {
    require: '__createRequire(import.meta.url)',
    __filename: '__fileOf(import.meta.url)',
    __dirname: "__fileOf(new URL('.', import.meta.url)).slice(0, -1)",
  };
  const lacking = Object.keys(given).filter((name) => !text.match(`\\b${name}\\s*=[^=]`));
  return (
    "import { createRequire as __createRequire } from 'module';" +
    "import { fileURLToPath as __fileOf } from 'url';" +
    lacking.map((name) => `const ${name} = ${given[name]};`).join('') +
    text
  );
}

function finish(file, made) {
  let text = withRealPaths(file, made).replace(/^#!.*|\/\/# sourceMappingURL=.*\s*$/g, '');
  if (made.isLenient) text = lenient(text, made.asModule);
  const map = { ...JSON.parse(made.map), sourceRoot: '', sources: [pathToFileURL(file).href] };
  const inline = Buffer.from(JSON.stringify(map)).toString('base64');
  write(made.output, `${text}//# sourceMappingURL=data:application/json;base64,${inline}\n`);
}

// Where the skill looks for its build, a file leads on to what was made here.
function forward(output, target) {
  const specifier = specifierFor(output, target);
  if (!isModule(output)) return write(output, `module.exports = require(${specifier});\n`);
  const whole = `import * as all from ${specifier}; export default all.default;`;
  return write(output, `export * from ${specifier}; ${whole}\n`);
}

const needsModules = sources.some(({ file }) => ONLY_IN_MODULES.test(ts.sys.readFile(file)));
const everySettings = [...new Set(sources.map(({ config }) => config))].map((config) => {
  const reached = sources.filter((source) => source.config === config).map(({ file }) => file);
  return compile(config, reached, needsModules);
});
for (const { root, out } of everySettings) {
  if (out && isInside(job.project, root)) copyAssets(root, out);
}
for (const [file, made] of built) finish(file, made);
for (const { folder, root, out } of everySettings) if (out) linkCopied(folder, root, out);
const made = new Set([...built.values()].map(({ output }) => output));
const runnable = (file) => built.get(file)?.output ?? file;
for (const [output, source] of Object.entries(job.outputs)) {
  if (!made.has(output) && isInside(job.project, output)) forward(output, runnable(source));
}
result.entry = runnable(job.outputs[job.entry] ?? job.entry);
result.made = {};
for (const [file, { output }] of built) result.made[shown(file)] = shown(output);
fs.writeFileSync(1, JSON.stringify(result));
