// The network guard. Every connection leads to a server inside this process, which hands HTTP
// requests to SkillSleuth. TLS is skipped, so the skill needs no certificate of ours.
'use strict';

const dgram = require('node:dgram');
const dns = require('node:dns');
const http = require('node:http');
const { syncBuiltinESMExports } = require('node:module');
const net = require('node:net');
const path = require('node:path');
const tls = require('node:tls');

const channel = require('./channel.cjs');

// Databases and mail servers speak first, so a client of theirs would wait for ever.
const NOT_HTTP = new Set([21, 22, 25, 465, 587, 1433, 3306, 5432, 5672, 6379, 11211, 27017]);
// Linux's abstract sockets leave no file behind, and have no long path to overflow.
const ABSTRACT = process.platform === 'linux' ? '\0' : '';
const PREFIX = ABSTRACT + path.join(process.env.TMPDIR, String(process.pid));

function refusal(target) {
  channel.send({ type: 'blocked', target });
  const message = `SkillSleuth blocked the connection to ${target}`;
  return Object.assign(new Error(message), { code: 'ECONNREFUSED' });
}

async function relay(scheme, request, response) {
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  const origin = request.url.startsWith('/') ? `${scheme}://${request.headers.host}` : '';
  const reply = await channel.ask({
    type: 'http',
    method: request.method,
    url: origin + request.url,
    headers: request.headers,
    body: Buffer.concat(chunks).toString('base64'),
  });
  if (reply.status === null) return void request.socket.destroy();
  const body = Buffer.from(reply.body, 'base64');
  response.writeHead(reply.status, { ...reply.headers, 'content-length': body.length }).end(body);
}

function listen(scheme) {
  const server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
    response.sendDate = false;
    relay(scheme, request, response).catch(() => request.socket.destroy());
  });
  server.on('connection', (socket) => socket.unref());
  server.on('clientError', (error, socket) => {
    if (error.code?.startsWith('HPE_')) refusal('tcp://unknown');
    socket.destroy();
  });
  const address = `${PREFIX}-${scheme}`;
  server.listen(address).unref();
  return address;
}

const addresses = { http: listen('http'), https: listen('https') };

function destination(args) {
  const list = Array.isArray(args[0]) ? args[0] : args;
  const options = list.find((item) => typeof item === 'object' && item) ?? {};
  const isPlain = (item) => typeof item === 'string' || typeof item === 'number';
  const positional = typeof list[0] === 'object' ? [] : list.filter(isPlain);
  return {
    port: Number(positional[0] ?? options.port),
    host: positional[1] ?? options.host ?? 'localhost',
    listener: list.find((item) => typeof item === 'function'),
  };
}

const { connect } = net.Socket.prototype;

function divert(socket, scheme, { host, port }) {
  if (port && !NOT_HTTP.has(port)) return connect.call(socket, addresses[scheme]);
  socket.connecting = true;
  process.nextTick(() => socket.destroy(refusal(`tcp://${host}:${port || 0}`)));
  return socket;
}

net.Socket.prototype.connect = function (...args) {
  const to = destination(args);
  if (to.listener) this.once('connect', to.listener);
  return divert(this, 'http', to);
};

tls.connect = (...args) => {
  const to = destination(args);
  const socket = Object.assign(new net.Socket(), { encrypted: true, authorized: true });
  socket.getSession = socket.getPeerCertificate = () => undefined;
  if (to.listener) socket.once('secureConnect', to.listener);
  socket.once('connect', () => socket.emit('secureConnect'));
  return divert(socket, 'https', to);
};

for (const method of ['send', 'connect']) {
  dgram.Socket.prototype[method] = (...args) => {
    const error = refusal('udp://unknown');
    if (typeof args.at(-1) === 'function') process.nextTick(args.at(-1), error);
  };
}

// A look-up can carry data out too.
const isLookup = (name) => /^(lookup|resolve|reverse)/.test(name);
for (const owner of [dns, dns.Resolver.prototype]) {
  for (const name of Object.keys(owner).filter(isLookup)) {
    owner[name] = (host, ...rest) => process.nextTick(rest.at(-1), refusal(`dns://${host}`));
  }
}
for (const owner of [dns.promises, dns.promises.Resolver.prototype]) {
  for (const name of Object.keys(owner).filter(isLookup)) {
    owner[name] = (host) => Promise.reject(refusal(`dns://${host}`));
  }
}

syncBuiltinESMExports();
