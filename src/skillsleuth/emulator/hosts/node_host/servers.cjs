// The servers that a skill starts. None opens a port: requests reach them in memory.
'use strict';

const dns = require('dns');
const fs = require('fs');
const http = require('http');
const https = require('https');
const { syncBuiltinESMExports } = require('module');
const net = require('net');
const { unescape } = require('querystring');

const { HERE, lead } = require('./network.cjs');

const FRAME = /(?:\(|at )(?:file:\/\/)?(\/[^\n:?]+)[^\n:]*:(\d+)/g;
const CERTIFICATE = /\.(pem|crt|cer|cert|key|pfx|p12|ca-bundle)$/i;
const READS_CERTIFICATE = /key|cert|\bca\b|pfx/i;
const SERVES_HTTPS = /createServer|https\s*:|https(Options|Enabled)|\.ssl\b/;

const secure = new WeakSet();
const atPath = new Map();
const clients = [];
let listening = [];
let onListening = () => {};

net.Server.prototype.listen = function (...args) {
  const callback = args.find((arg) => typeof arg === 'function');
  if (callback) this.once('listening', callback);
  this.address = () => ({ ...HERE, port: Number(args[0]?.port ?? args[0]) || HERE.port });
  Object.defineProperty(this, 'listening', { value: true, configurable: true });
  if (typeof args[0] === 'string') atPath.set(args[0], this);
  if (this instanceof http.Server) listening.push(this);
  process.nextTick(() => {
    this.emit('listening');
    if (listening.length) onListening();
  });
  return this;
};

// TLS ends before the skill, as it would at a proxy, so its key and certificate go unread.
https.Server = https.createServer = function (...args) {
  const server = http.createServer(args.find((arg) => typeof arg === 'function'));
  server.setSecureContext = server.addContext = () => {};
  secure.add(server);
  return server;
};

function accept(server, client, address = HERE.address) {
  const served = new net.Socket();
  Object.defineProperty(served, 'remoteAddress', { value: address });
  served.encrypted = true;
  lead(client, served);
  lead(served, client);
  server.emit('connection', served);
  return client;
}

// aws-serverless-express reaches the app by a socket file.
const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const server = atPath.get([args[0]].flat()[0]?.path);
  if (!server) return connect.apply(this, args);
  process.nextTick(() => this.emit('connect'));
  clients.push(this);
  return accept(server, this);
};

// Fastify looks this name up in order to listen.
const { lookup } = dns;
dns.lookup = (host, ...rest) => {
  if (host !== 'localhost') return lookup(host, ...rest);
  const found = { address: HERE.address, family: 4 };
  const answer = rest[0]?.all ? [[found]] : [found.address, found.family];
  return process.nextTick(rest[rest.length - 1], null, ...answer);
};

// A server's key and certificate are seldom committed.
function supplyCertificates() {
  const { readFileSync } = fs;
  const isForHttps = (file) => {
    const callers = new Error().stack.matchAll(FRAME);
    const caller = [...callers].find(([, name]) => !name.startsWith(__dirname));
    if (!caller || !fs.existsSync(unescape(caller[1]))) return false;
    const source = readFileSync(unescape(caller[1]), 'utf8');
    const line = source.split('\n')[caller[2] - 1];
    const isCertificate =
      CERTIFICATE.test(file) || (!/\.json$/.test(file) && READS_CERTIFICATE.test(line));
    return isCertificate && SERVES_HTTPS.test(source);
  };
  fs.readFileSync = function (file, options) {
    try {
      return readFileSync.call(this, file, options);
    } catch (error) {
      // The AWS SDK looks for its own files with every client that it makes.
      if (String(file).includes('/.aws/') || !isForHttps(String(file))) throw error;
      return options ? 'stand-in' : Buffer.from('stand-in');
    }
  };
  syncBuiltinESMExports();
}

syncBuiltinESMExports();

exports.supplyCertificates = supplyCertificates;

exports.forget = () => {
  listening = [];
  atPath.clear();
  for (const client of clients.splice(0)) client.destroy(); // kept alive, to the old app
  onListening = () => {};
};

// A server without TLS beside one with it only redirects.
exports.started = () => [...listening].sort((a, b) => secure.has(b) - secure.has(a));

exports.whenStarted = () => new Promise((resolve) => (onListening = resolve));

exports.post = (server, { url, headers, body }) =>
  new Promise((resolve, reject) => {
    const createConnection = () => accept(server, new net.Socket(), headers['X-Forwarded-For']);
    const options = { method: 'POST', path: url, headers, createConnection };
    const request = new http.ClientRequest(options, (response) => {
      const chunks = [];
      response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      response.on('end', () => {
        const text = Buffer.concat(chunks).toString();
        resolve({ statusCode: response.statusCode, headers: response.headers, body: text });
      });
    });
    request.on('error', reject).end(body);
  });
