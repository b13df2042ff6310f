// The network guard. Every connection leads to a server inside this process, which hands HTTP
// requests to SkillSleuth. Sockets are joined in memory, since the sandbox may allow no real one.
// TLS is skipped, so the skill needs no certificate of ours.
'use strict';

const dgram = require('node:dgram');
const dns = require('node:dns');
const http = require('node:http');
const { syncBuiltinESMExports } = require('node:module');
const net = require('node:net');
const os = require('node:os');
const tls = require('node:tls');

const channel = require('./channel.cjs');
const timers = require('./timers.cjs');

// Databases and mail servers speak first, so a client of theirs would wait for ever.
const NOT_HTTP = new Set([21, 22, 25, 465, 587, 1433, 3306, 5432, 5672, 6379, 11211, 27017]);
const HERE = { address: '127.0.0.1', family: 'IPv4', port: 49152 };

const last = (list) => list[list.length - 1];

function refusal(target) {
  channel.send({ type: 'blocked', target });
  timers.noteBlockedCall(/^(tcp|dns):/.test(target));
  const message = `SkillSleuth blocked the connection to ${target}`;
  return Object.assign(new Error(message), { code: 'ECONNREFUSED' });
}

// Where each request was made, by its URL or its socket. fetch connects later, from elsewhere.
const fetchedFrom = new Map();
const connectedFrom = new WeakMap();
const connectedTo = new WeakMap();
const clients = new WeakMap();

function normalised(url) {
  try {
    return new URL(url).href;
  } catch {
    return url;
  }
}

const { fetch } = globalThis;
if (fetch) {
  globalThis.fetch = (resource, ...rest) => {
    const key = normalised(String(resource?.url ?? resource));
    fetchedFrom.set(key, fetchedFrom.has(key) ? '' : new Error().stack);
    return fetch(resource, ...rest).finally(() => fetchedFrom.delete(key));
  };
}

async function relay(scheme, request, response) {
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  const origin = request.url.startsWith('/') ? `${scheme}://${request.headers.host}` : '';
  const stack = fetchedFrom.get(origin + request.url) ?? connectedFrom.get(request.socket);
  connectedFrom.delete(request.socket); // a later request may come from anywhere
  const reply = await channel.ask({
    type: 'http',
    stack,
    method: request.method,
    url: origin + request.url,
    headers: request.headers,
    body: Buffer.concat(chunks).toString('base64'),
  });
  if (reply.status === null) {
    timers.noteBlockedCall();
    return void request.socket.destroy();
  }
  if (reply.delay) await timers.delay(reply.delay * 1000, clients.get(request.socket));
  const body = Buffer.from(reply.body, 'base64');
  response.writeHead(reply.status, { 'content-length': body.length, ...reply.headers }).end(body);
}

function serve(scheme) {
  const server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
    response.sendDate = false;
    relay(scheme, request, response).catch(() => request.socket.destroy());
  });
  server.on('clientError', (error, socket) => {
    // A request whose path lacks its slash cannot be parsed, but is still meant as HTTP.
    const path = /^[A-Z]+ (\S*) HTTP\//.exec(error.rawPacket?.toString('latin1', 0, 2000))?.[1];
    const to = connectedTo.get(socket);
    if (error.code?.startsWith('HPE_')) refusal(path ? `${scheme}://${to}/${path}` : `tcp://${to}`);
    socket.destroy();
  });
  return server;
}

const servers = { http: serve('http'), https: serve('https') };

// What is written to `socket` arrives at `peer`, in a later tick as over a network.
function lead(socket, peer) {
  const deliver = (data) => setImmediate(() => peer.destroyed || peer.push(data));
  Object.assign(socket, {
    _read() {},
    _writev: null,
    _write(data, encoding, done) {
      deliver(Buffer.from(data, encoding));
      done();
    },
    _final(done) {
      deliver(null);
      done();
    },
    _destroy(error, done) {
      socket.setTimeout(0);
      if (!socket.writableFinished) deliver(null);
      done(error);
      process.nextTick(() => socket.emit('close', Boolean(error)));
    },
    ref: () => socket,
    unref: () => socket,
    address: () => HERE,
  });
  Object.defineProperty(socket, 'pending', { configurable: true, get: () => socket.connecting });
}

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

function divert(socket, scheme, { host, port }) {
  socket.connecting = true;
  if (!port || NOT_HTTP.has(port)) {
    process.nextTick(() => socket.destroy(refusal(`tcp://${host}:${port || 0}`)));
    return socket;
  }
  const served = new net.Socket();
  connectedFrom.set(served, new Error().stack);
  connectedTo.set(served, `${host}:${port}`);
  clients.set(served, socket);
  lead(socket, served);
  lead(served, socket);
  servers[scheme].emit('connection', served);
  setImmediate(() => {
    socket.connecting = false;
    if (socket.destroyed) return;
    socket.emit('connect');
    socket.emit('ready');
  });
  return socket;
}

// Listing them takes a socket.
os.networkInterfaces = () => ({ lo: [{ address: HERE.address, family: 'IPv4', internal: true }] });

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

// A datagram is lost, as any may be.
dgram.Socket.prototype.connect = function (...args) {
  connectedTo.set(this, `${typeof args[1] === 'string' ? args[1] : 'localhost'}:${args[0]}`);
  if (typeof last(args) === 'function') this.once('connect', last(args));
  process.nextTick(() => this.emit('connect'));
};
dgram.Socket.prototype.send = function (message, ...args) {
  const port = last(args.filter(Number.isInteger)) ?? 0;
  const host = last(args.filter((arg) => typeof arg === 'string')) ?? 'localhost';
  refusal(`udp://${connectedTo.get(this) ?? `${host}:${port}`}`);
  if (typeof last(args) === 'function') process.nextTick(last(args), null, message.length);
};

// A look-up can carry data out too.
const isLookup = (name) => /^(lookup|resolve|reverse)/.test(name);
for (const owner of [dns, dns.Resolver.prototype]) {
  for (const name of Object.keys(owner).filter(isLookup)) {
    owner[name] = (host, ...rest) => process.nextTick(last(rest), refusal(`dns://${host}`));
  }
}
for (const owner of [dns.promises, dns.promises.Resolver.prototype]) {
  for (const name of Object.keys(owner).filter(isLookup)) {
    owner[name] = (host) => Promise.reject(refusal(`dns://${host}`));
  }
}

syncBuiltinESMExports();

exports.HERE = HERE;
exports.lead = lead;
