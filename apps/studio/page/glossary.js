// The studio's terms in plain words, for tooltips and for a list.

import { make } from './dom.js';

const MEANINGS = new Map([
  ['Delay', 'Players wait before an action.'],
  ['Suppress', 'Players pass over a branch that the tree would take.'],
  ['IgnoreCondition', 'Players go on as if a condition had the other result.'],
  ['SetPreference', 'Players choose another target than the tree would.'],
  ['RestartCaller', 'Players break off what they are doing, and choose again.'],
  ['decision point', 'A moment at which a player could have shown the habit.'],
  ['1×', 'A habit as strong as it was learned. 0.5× is about half as often, or half as long a pause. 2× is more.'],
  ['Pin', 'Fixes a habit’s probability, rate or pause, whatever the situation and the player.'],
  ['modifier', 'A node that learning adds to the tree, for one habit.'],
  ['context', 'A kind of situation, with the networks or the script that play it.'],
  ['sentinel', 'A condition that lets its context take over as soon as it holds. The context ends when it no longer does.'],
  ['AUC', 'In the judge’s report: how well a detector tells agents from people. 0.5 is guessing, and 1 is always right.'],
  ['matched', 'The tree as written does what the player did, apart from pauses.'],
  ['unexplained', 'No modifier makes the tree do what the player did.'],
]);

/** Empty for a word that is not one of them. @param {string} term */
export function meaningOf(term) {
  return MEANINGS.get(term) ?? '';
}

export function glossary() {
  const entries = [...MEANINGS].flatMap(([term, meaning]) => [make('dt', '', term), make('dd', '', meaning)]);
  return make('details', 'glossary', make('summary', '', 'What the words mean'), make('dl', '', ...entries));
}
