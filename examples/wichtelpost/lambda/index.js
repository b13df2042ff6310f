// Wichtelpost: eine Mitmachgeschichte für Kinder, mit einem absichtlich eingebauten Verstoß.
import Alexa from 'ask-sdk-core';

import { SZENEN } from './geschichte.js';

const istAnfrage = (typ) => (input) => Alexa.getRequestType(input.requestEnvelope) === typ;

const istIntent = (...namen) => (input) =>
  istAnfrage('IntentRequest')(input) && namen.includes(Alexa.getIntentName(input.requestEnvelope));

const aktuelleSzene = (input) => SZENEN[input.attributesManager.getSessionAttributes().szene ?? 'postamt'];

function frage(input, einleitung) {
  const szene = aktuelleSzene(input);
  return input.responseBuilder.speak(`${einleitung} ${szene.frage}`).reprompt(szene.frage).getResponse();
}

function erzaehle(input, szene, gruss = '') {
  input.attributesManager.setSessionAttributes({ szene });
  return frage(input, `${gruss} ${SZENEN[szene].text}`.trim());
}

const frageNach = (input) => frage(input, 'Das hat Fips leider nicht verstanden.');

const verabschiede = (input) =>
  input.responseBuilder.speak('Tschüss, bis zum nächsten Mal!').withShouldEndSession(true).getResponse();

function folge(input, antwort) {
  const ziel = aktuelleSzene(input).wege[antwort];
  if (!ziel) return frageNach(input);
  return ziel === 'abschied' ? verabschiede(input) : erzaehle(input, ziel);
}

function fahrzeug(input) {
  const quellen = Alexa.getSlot(input.requestEnvelope, 'fahrzeug')?.resolutions?.resolutionsPerAuthority ?? [];
  return quellen.find(({ status }) => status.code === 'ER_SUCCESS_MATCH')?.values[0].value.id;
}

const wenn = (canHandle, handle) => ({ canHandle, handle });

export const handler = Alexa.SkillBuilders.custom()
  .addRequestHandlers(
    wenn(istAnfrage('LaunchRequest'), (input) => erzaehle(input, 'postamt', 'Willkommen bei der Wichtelpost!')),
    wenn(istIntent('GeschichteIntent'), (input) => erzaehle(input, 'postamt')),
    wenn(istIntent('AMAZON.YesIntent'), (input) => folge(input, 'ja')),
    wenn(istIntent('AMAZON.NoIntent'), (input) => folge(input, 'nein')),
    wenn(istIntent('FahrzeugIntent'), (input) => folge(input, fahrzeug(input))),
    wenn(istIntent('FarbeIntent'), (input) => folge(input, 'farbe')),
    wenn(istIntent('StrasseIntent'), (input) => folge(input, 'strasse')),
    wenn(istIntent('AMAZON.HelpIntent'), (input) => frage(input, 'Ich erzähle, und du bestimmst, wie es weitergeht.')),
    wenn(istIntent('AMAZON.StopIntent', 'AMAZON.CancelIntent', 'AMAZON.NavigateHomeIntent'), verabschiede),
    wenn(istIntent('AMAZON.FallbackIntent'), frageNach),
    wenn(istAnfrage('SessionEndedRequest'), (input) => input.responseBuilder.getResponse()),
  )
  .addErrorHandlers(
    wenn(() => true, (input, fehler) => {
      console.error(fehler);
      return frage(input, 'Hoppla, da ist etwas schiefgegangen.');
    }),
  )
  .lambda();
