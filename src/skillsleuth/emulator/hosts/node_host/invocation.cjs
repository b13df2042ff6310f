// Calls a handler by the rules of Lambda's runtime interface client. Up to Node 22, the first of
// these is the outcome: the promise settling, the callback, or context.succeed, done or fail.
// Node 24 only awaits what the handler returns.
'use strict';

const determinism = require('./determinism.cjs');

const FIRST_WITHOUT_CALLBACKS = 24;
const ARN = 'arn:aws:lambda:us-east-1:123456789012:function:';

const isGiven = (value) => value !== undefined && value !== null;

// Lambda reads these once, as it starts.
let names;

function contextFor(event, milliseconds, done) {
  if (!names) names = { ...process.env };
  const deadline = determinism.peek() + milliseconds;
  return {
    callbackWaitsForEmptyEventLoop: true,
    succeed: (value) => done(null, value),
    fail: (error) => done(error ?? 'context.fail() was called with no reason'),
    done,
    functionVersion: names.AWS_LAMBDA_FUNCTION_VERSION,
    functionName: names.AWS_LAMBDA_FUNCTION_NAME,
    memoryLimitInMB: names.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    logGroupName: names.AWS_LAMBDA_LOG_GROUP_NAME,
    logStreamName: names.AWS_LAMBDA_LOG_STREAM_NAME,
    clientContext: undefined,
    identity: undefined,
    invokedFunctionArn: ARN + names.AWS_LAMBDA_FUNCTION_NAME,
    awsRequestId: (event.request ?? event.requestContext)?.requestId,
    tenantId: undefined,
    getRemainingTimeInMillis: () => deadline - determinism.tick(),
  };
}

// `turn` takes the outcome, and notes on what Lambda would have made of it. What Node 24 has
// dropped still works here, with a note, so that the conversation can be heard.
exports.invoke = (handler, event, { version, milliseconds }, turn) => {
  const awaitsOnly = version >= FIRST_WITHOUT_CALLBACKS;
  let isOver = false;
  let resolvedToNothing = false;

  const settle = (error, value, waits) => {
    if (isOver) return;
    isOver = true;
    if (isGiven(error)) turn.fail(error);
    else turn.answer(value, waits);
  };
  const reject = (error) => settle(error ?? 'the handler failed, and gave no reason');
  const callBack = (error, value, waits) => {
    if (resolvedToNothing && (isGiven(error) || isGiven(value))) turn.note('late-callback');
    settle(error, value, waits);
  };
  const done = (error, value) => {
    if (awaitsOnly && handler.length < 3) turn.note('context-method');
    callBack(error, value, false);
  };
  const context = contextFor(event, milliseconds, done);
  const callback = (error, value) => callBack(error, value, context.callbackWaitsForEmptyEventLoop);

  if (awaitsOnly && handler.length >= 3) turn.note('callback-parameter');
  try {
    const result = handler(event, context, callback);
    if (typeof result?.then === 'function') {
      const resolve = (value) => {
        if (!isOver && !isGiven(value)) resolvedToNothing = true;
        settle(null, value, false);
      };
      result.then(resolve, reject);
    } else if (result?.response && !isOver) {
      if (awaitsOnly && handler.length < 3) settle(null, result, false);
      else turn.note('synchronous-return');
    }
  } catch (error) {
    reject(error);
  }
};
