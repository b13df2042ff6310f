// A skill's text only ever goes into textContent.
'use strict';

const KEPT = 120; // bubbles, and rows of the log

const byId = (id) => document.getElementById(id);
const pretty = (data) => JSON.stringify(data, null, 2);

function add(parent, tag, className = '', text = '') {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  return parent.appendChild(element);
}

function keepOne(className, element) {
  document.querySelector(`.${className}`)?.classList.remove(className);
  element.classList.add(className);
}

function addPlayer(parent, src) {
  Object.assign(add(parent, 'audio'), { controls: true, preload: 'none', src });
}

function addBubble(kind, text) {
  const bubble = add(byId('dialog'), 'div', `askt-dialog__bubble ${kind}`);
  return add(bubble, 'p', `askt-dialog__message askt-dialog__message--${kind}`, text);
}

function showSpeech({ text, clips, byAlexa }) {
  const message = addBubble('response', text);
  keepOne('askt-dialog__message--active-response', message);
  message.parentNode.classList.toggle('alexa', byAlexa);
  for (const clip of clips) addPlayer(message.parentNode, clip);
}

function showCard({ texts, images }) {
  const card = add(byId('dialog'), 'div', 'askt-card');
  for (const text of texts) add(card, 'p', 'askt-card__text', text);
  for (const src of images) {
    Object.assign(add(card, 'img'), { alt: "The skill's image", onload: scrollDown, src });
  }
}

function showOutcome(outcome) {
  byId('session').textContent = outcome.open ? 'session open' : 'session ended';
  byId('session').classList.toggle('open', outcome.open);
  const facts = {
    Skill: outcome.skill || 'none: Alexa answered',
    shouldEndSession: outcome.skill && String(outcome.shouldEndSession ?? 'not set'),
    Reprompt: outcome.reprompt,
    'Also type': outcome.gestures.join('\n'),
    Problems: outcome.problems.join('\n'),
    Log: outcome.log,
  };
  byId('facts').replaceChildren();
  for (const [name, value] of Object.entries(facts).filter(([, value]) => value)) {
    add(byId('facts'), 'dt', '', name);
    add(byId('facts'), 'dd', '', value);
  }
  for (const side of ['requests', 'responses']) {
    byId(side).textContent = outcome[side].map(pretty).join('\n');
  }
}

function logRow({ title, json }) {
  const row = add(byId('rows'), 'div', 'askt-log__list-element', title);
  row.title = `[${new Date().toTimeString().slice(0, 8)}] - ${title}`;
  row.tabIndex = 0;
  row.onkeydown = (event) => event.key === 'Enter' && row.click();
  row.onclick = () => {
    keepOne('askt-log__list-element--active', row);
    byId('editor').replaceChildren();
    for (const line of pretty(json).split('\n')) add(byId('editor'), 'div', 'ace_line', line);
  };
}

function scrollDown() {
  requestAnimationFrame(() => {
    for (const list of [byId('dialog'), byId('rows')]) {
      while (list.childElementCount > KEPT) list.firstElementChild.remove();
      list.scrollTop = list.scrollHeight;
    }
  });
}

async function say(words) {
  addBubble('request', words);
  const headers = { 'Content-Type': 'application/json' };
  const response = await fetch('/say', { method: 'POST', headers, body: JSON.stringify({ words }) });
  if (response.status === 401) return location.reload();
  if (!response.ok) throw new Error(await response.text());
  const { events, pause } = await response.json();
  for (const event of events) {
    if (pause) await new Promise((resume) => setTimeout(resume, pause));
    if (event.bubble) showSpeech(event.bubble);
    if (event.card) showCard(event.card);
    if (event.stream) addPlayer(add(byId('dialog'), 'div', 'askt-card'), event.stream);
    if (event.outcome) showOutcome(event.outcome);
    if (byId('deviceLevel').checked) logRow(event);
    scrollDown();
  }
}

let turns = Promise.resolve();
function queue(words) {
  turns = turns
    .then(() => say(words))
    .catch((error) => add(byId('dialog'), 'p', 'hint', `No answer: ${error.message}`))
    .then(scrollDown);
}

byId('utterance').onsubmit = (event) => {
  event.preventDefault();
  if (byId('words').value.trim()) queue(byId('words').value.trim());
  byId('words').value = '';
};
byId('deviceLevel').onchange = (event) => (byId('log').hidden = !event.target.checked);
for (const button of document.querySelectorAll('.launch')) {
  button.onclick = () => {
    queue(button.textContent);
    byId('words').focus();
  };
}
