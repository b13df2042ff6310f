// Seeded randomness and a set clock.
'use strict';

const crypto = require('node:crypto');

// The clock stands still within a turn, unless the skill is waiting for it to move.
const READS_BEFORE_TICKING = 10000;

// With each number in a seed's high bits, a turn's first draws move on by these steps, which are
// irrational. So a few tries cover every draw's range evenly, where chance would take many.
const STRIDES = [(1 + 5 ** 0.5) / 2, ...[2, 3, 7, 13, 11, 19, 29].map(Math.sqrt)];

let luck = 0;
let draws = 0;
let state = 0;
let byteState = 0;
let now = 0;
let reads = 0;

// A Weyl sequence through MurmurHash3's finaliser.
const WEYL = 0x9e3779b9;
const next = () => mix((state = (state + WEYL) | 0));
const nextByte = () => mix((byteState = (byteState + WEYL) | 0)) * 256;

function mix(bits) {
  let mixed = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
}

function random() {
  const stride = STRIDES[draws++];
  if (luck && draws === STRIDES.length + 1) state ^= Math.imul(luck, 0x2545f491);
  return stride ? (next() + luck * stride) % 1 : next();
}

// Bytes go into request ids far more often than into speech, so they do not count as a draw.
// Nor do they shift the draws: `uuid` fills a pool now and then, whatever the dialogue.
function fill(array) {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  for (let index = 0; index < bytes.length; index++) bytes[index] = nextByte() + luck;
  return array;
}

function deliver(value, callback) {
  return typeof callback === 'function' ? process.nextTick(callback, null, value) : value;
}

function uuid() {
  const hex = fill(Buffer.alloc(15)).toString('hex');
  return hex.replace(/(.{8})(.{4})(.{3})(.{3})(.{12})/, '$1-$2-4$3-a$4-$5');
}

Math.random = random;
crypto.randomBytes = (size, callback) => deliver(fill(Buffer.alloc(size)), callback);
crypto.randomUUID = uuid;
crypto.randomFillSync = fill;
if (crypto.webcrypto) Object.assign(crypto.webcrypto, { randomUUID: uuid, getRandomValues: fill });
crypto.randomInt = (...args) => {
  const callback = typeof args[args.length - 1] === 'function' ? args.pop() : null;
  const [low, high] = args.length > 1 ? args : [0, args[0]];
  return deliver(low + Math.floor(random() * (high - low)), callback);
};

const RealDate = globalThis.Date;
const peek = () => now + Math.max(reads - READS_BEFORE_TICKING, 0);

function Date(...args) {
  if (!new.target) return new RealDate(Date.now()).toString();
  return Reflect.construct(RealDate, args.length ? args : [Date.now()], new.target);
}

// Libraries recognise the type by its prototype, its constructor or its source text.
Date.prototype = RealDate.prototype;
Date.prototype.constructor = Date;
globalThis.Date = Object.assign(Date, {
  now: () => {
    reads++;
    return peek();
  },
  parse: RealDate.parse,
  UTC: RealDate.UTC,
  toString: () => RealDate.toString(),
});

const { get: formatter } = Object.getOwnPropertyDescriptor(Intl.DateTimeFormat.prototype, 'format');
Object.defineProperty(Intl.DateTimeFormat.prototype, 'format', {
  get() {
    return (date = Date.now()) => formatter.call(this)(date);
  },
});

exports.reset = (seed, seconds) => {
  state = seed | 0;
  luck = Math.max(Math.floor(seed / 2 ** 32), 0);
  draws = 0;
  now = Math.round(seconds * 1000);
  reads = 0;
  // The same words may come with the same seed, and must not get the same id twice.
  byteState = (mix(seed | 0) * 2 ** 32) ^ now;
};

exports.peek = peek;

exports.advance = (milliseconds) => {
  now += milliseconds;
};

// Asking how much time is left takes a little of it.
exports.tick = () => {
  now++;
  return peek();
};

exports.drewRandom = () => draws > 0;
