// What was learned: a card for each modifier, with its dial and its examples.

/** @import {Example, Frame, Modifier, Room} from '../types.js' */
import { button, emptyState, fill, find, make, refresh } from '../dom.js';
import { folded } from '../notices.js';
import { openReplay } from '../replay/replay.js';
import { ask, on } from '../socket.js';
import { clock, counted, spaced } from '../words.js';

const STRENGTHS = [0, 0.25, 0.5, 1, 2, 4, 8, 16];
const WINDOW_SECONDS = 30;

/** @typedef {{card: HTMLElement, dial: HTMLInputElement, reading: HTMLOutputElement, lately: HTMLElement, examples: HTMLElement, fired: number[]}} Card */
/** @type {Card[]} In the order of the model's modifiers. */
let cards = [];

function sendStrengths() {
  ask(
    'strengths',
    cards.map(({ dial }) => STRENGTHS[dial.valueAsNumber]),
  );
}

/** @param {number} strength */
function setAll(strength) {
  ask(
    'strengths',
    cards.map(() => strength),
  );
}

/** @param {Modifier} modifier @param {number} index @returns {Card} */
function makeCard({ kind, habit, times, chances, is_rate }, index) {
  const dial = make('input', {
    type: 'range',
    min: '0',
    max: String(STRENGTHS.length - 1),
    ariaLabel: `Strength: ${habit}`,
    oninput: sendStrengths,
  });
  const [reading, lately, examples] = [make('output', ''), make('span', 'soft lately'), make('div', 'examples')];
  const toggleExamples = () => {
    if (examples.hasChildNodes()) return fill(examples);
    fill(examples, make('span', 'soft', 'Looking…'));
    ask('examples', index);
  };
  const rate = is_rate ? counted(times, 'time') : `${times} of ${counted(chances, 'chance')}`;
  const card = make(
    'div',
    `card habit ${kind}`,
    make('p', '', habit),
    make('div', 'row', make('span', 'badge', kind), make('span', 'soft', rate), lately),
    make('div', 'row', dial, reading, button('Examples', toggleExamples)),
    examples,
  );
  return { card, dial, reading, lately, examples, fired: [] };
}

/** @param {Room} room */
function build({ project, outline, is_learned, learning, recordings }) {
  const modifiers = outline?.modifiers ?? [];
  cards = modifiers.map(makeCard);
  if (!is_learned) {
    const advice = recordings.some((take) => take.is_taught) ? 'Press Learn.' : 'Play for a minute or two, and then press Learn.';
    return [emptyState('Nothing learned yet', `${advice} Until then, agents follow the behavior as it is written.`)];
  }
  const report = make('a', { href: `report?${new URLSearchParams({ project })}`, target: '_blank' }, 'Full report');
  const [pauses, choices] = [true, false].map((isPause) =>
    modifiers
      .map((modifier, index) => ({ ...modifier, ...cards[index] }))
      .filter(({ kind }) => (kind === 'Delay') === isPause)
      .sort((one, other) => other.times - one.times)
      .map(({ card }) => card),
  );
  const took = `Learned in ${learning.seconds?.toFixed(2)} s`;
  return [
    make(
      'div',
      'row',
      report,
      make('span', 'grows'),
      ...(cards.length > 0 ? [button('All off', () => setAll(0)), button('As learned', () => setAll(1))] : []),
    ),
    learning.summary &&
      make('details', '', make('summary', '', took), make('pre', '', learning.summary), folded(learning.warnings)),
    outline?.contexts.length
      ? emptyState('Contexts have no dials', 'The Agent panel shows which is in control, and the report what each learned.')
      : null,
    choices.length > 0 && make('h2', '', 'Choices'),
    ...choices,
    pauses.length > 0 && make('h2', '', 'Pauses'),
    ...pauses,
  ];
}

/** @param {Room} room */
function showRoom(room) {
  const modifiers = room.outline?.modifiers ?? [];
  const hasTakes = room.is_learned || room.recordings.some((take) => take.is_taught);
  const contents = [
    room.project,
    room.is_learned,
    hasTakes,
    room.learning.seconds,
    modifiers.map((one) => ({ ...one, strength: 0 })),
  ];
  refresh(find('habits', HTMLElement), contents, () => build(room));
  modifiers.forEach(({ strength }, index) => {
    const { card, dial, reading } = cards[index];
    if (!dial.matches(':active')) dial.value = String(STRENGTHS.indexOf(strength));
    reading.value = dial.ariaValueText = strength === 0 ? 'off' : `${strength}×`;
    card.classList.toggle('is-off', strength === 0);
  });
}

/** @param {Frame} frame */
function countFirings({ tick, firings, is_first }) {
  firings.forEach(([, modifier]) => cards[modifier]?.fired.push(tick.t));
  for (const card of cards) {
    card.fired = is_first ? [] : card.fired.filter((time) => time > tick.t - WINDOW_SECONDS);
    refresh(card.lately, card.fired.length, () => [`agents: ${card.fired.length} in ${WINDOW_SECONDS} s`]);
  }
}

/** @param {Example} example */
function exampleLink({ file, player, name, time, since_start, verb }) {
  return button(`${name} at ${clock(since_start)}, before “${spaced(verb)}”`, () => openReplay(file, { player, time }));
}

on('room', showRoom);
on('frame', countFirings);
on('examples', ({ modifier, found }) => {
  const card = cards[modifier];
  if (card)
    fill(
      card.examples,
      ...found.map(exampleLink),
      found.length === 0 && make('span', 'soft', 'The takes that are here now show none.'),
    );
});
