// JSON lines to and from SkillSleuth, on descriptor 3: skills log on standard output.
// Reading blocks. So between turns the process is frozen, as on Lambda, and since the channel never
// holds the event loop, an idle one means that the skill has finished.
'use strict';

const { readSync, writeSync } = require('node:fs');

const CHANNEL = 3;
const NEWLINE = 10;

const { parse, stringify } = JSON;
const { exit } = process;
const soon = setImmediate;
let buffer = Buffer.allocUnsafe(1 << 16);
let asking = 0;
let handleRequest;

// The number of bytes that were moved. If that cannot be done, SkillSleuth has gone.
function move(operation, bytes, start) {
  for (;;) {
    try {
      return operation(CHANNEL, bytes, start, bytes.length - start, null) || exit(0);
    } catch (error) {
      if (error instanceof RangeError) throw error; // the skill has used up the stack
      if (error.code !== 'EINTR' && error.code !== 'EAGAIN') exit(0);
    }
  }
}

// Each message waits for the answer to the last, so a read never takes in two.
function receive() {
  let length = 0;
  do {
    if (length === buffer.length) buffer = Buffer.concat([buffer], 2 * length);
    length += move(readSync, buffer, length);
  } while (buffer[length - 1] !== NEWLINE);
  return parse(buffer.toString('utf8', 0, length));
}

exports.send = (message) => {
  const bytes = Buffer.from(`${stringify(message)}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += move(writeSync, bytes, sent);
};

// The reply is held for a round of the loop, in which timers learn that the time was ours.
exports.ask = (message) =>
  new Promise((resolve) => {
    exports.send({ ...message, id: 0 });
    const reply = receive();
    asking++;
    soon(() => soon(() => (asking--, resolve(reply))));
  });

exports.isAsking = () => asking > 0;

const takeRequest = () => handleRequest(receive());

exports.awaitRequest = () => soon(takeRequest);

exports.onRequest = (handler) => {
  handleRequest = handler;
  exports.awaitRequest();
};
