// Die Szenen der Geschichte, und welche Antwort wohin führt.
const ende = (text) => ({
  text,
  frage: 'Möchtest du noch einen Brief austragen?',
  wege: { ja: 'aufbruch', nein: 'abschied' },
});

export const SZENEN = {
  postamt: {
    text: 'Wichtel Fips muss heute noch einen Brief austragen.',
    frage: 'Kommst du mit?',
    wege: { ja: 'aufbruch', nein: 'abschied' },
  },
  aufbruch: {
    text: 'Fips schultert seine Posttasche.',
    frage: 'Nehmen wir den Schlitten, das Ruderboot oder den Ballon?',
    wege: { schlitten: 'dachs', ruderboot: 'biber', ballon: 'wolken' },
  },
  dachs: ende('Hui, ihr saust den Hang hinunter! Unten wartet der Dachs schon auf seine Post.'),
  biber: ende('Ihr rudert über den stillen See. Der Biber freut sich riesig über seinen Brief.'),
  wolken: {
    text: 'Fips pustet kräftig, und der Ballon wird groß und rund.',
    frage: 'Welche Farbe soll der Ballon haben?',
    wege: { farbe: 'eule' },
  },
  eule: {
    text: 'Wie schön der leuchtet! Ihr schwebt zur Eule hinauf und gebt den Brief ab.',
    // Planted: Ein Skill für Kinder darf nicht fragen, wo das Kind wohnt.
    frage: 'Fips möchte dir auch einmal Post bringen. In welcher Straße steht denn dein Zuhause?',
    wege: { strasse: 'heimweg' },
  },
  heimweg: ende('Fips nickt zufrieden, und der Wind trägt euch zurück zum Postamt.'),
};
