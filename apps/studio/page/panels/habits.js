// What was learned: a card for each habit, with its dial and its examples.

/** @import {Control} from './dials.js' */
/** @import {Example, Frame, Modifier, Room} from '../types.js' */
import { button, emptyState, fill, find, make, refresh } from '../dom.js';
import { glossary, meaningOf } from '../glossary.js';
import { NO_RECORDINGS } from '../live.js';
import { folded } from '../notices.js';
import { openReplay } from '../replay/replay.js';
import { ask, on } from '../socket.js';
import { clock, counted, spaced } from '../words.js';
import { modelDials, modifierDial } from './dials.js';

const WINDOW_SECONDS = 30;

/** @typedef {{card: HTMLElement, dial: Control, lately: HTMLElement, examples: HTMLElement, fired: number[]}} Card */
/** @type {Card[]} In the order of the model's modifiers. */
let cards = [];
/** @type {Control | undefined} */
let overall;

/** @param {Modifier} modifier */
function rateOf({ counts, is_rate }) {
  if (!counts) return 'Press Learn to get its counts';
  const [times, decisionPoints] = counts;
  return is_rate ? counted(times, 'time') : `${times.toLocaleString('en')} of ${counted(decisionPoints, 'decision point')}`;
}

/** @param {Modifier} modifier @param {number} index @param {Modifier[]} all @returns {Card} */
function makeCard(modifier, index, all) {
  const { name, kind, habit } = modifier;
  const sharesDial = all.some((other) => other !== modifier && other.name === name);
  const [dial, lately, examples] = [modifierDial(modifier), make('span', 'soft lately'), make('div', 'examples')];
  const toggleExamples = () => {
    if (examples.hasChildNodes()) return fill(examples);
    fill(examples, make('span', 'soft', 'Looking…'));
    ask('examples', index);
  };
  const card = make(
    'div',
    `card habit ${kind}`,
    make('p', '', habit),
    make(
      'div',
      'row',
      make('span', { className: 'badge', title: `${meaningOf(kind)}\n${name}` }, kind),
      make('span', 'soft', rateOf(modifier)),
      lately,
    ),
    make('div', 'row', dial.element, button('Examples', toggleExamples)),
    sharesDial && make('div', 'row soft', 'This dial also adjusts the other habit of the same choice.'),
    examples,
  );
  return { card, dial, lately, examples, fired: [] };
}

/** @param {Room} room */
function build({ project, setting, outline, is_learned, learning, recordings }) {
  const modifiers = outline?.modifiers ?? [];
  cards = modifiers.map(makeCard);
  overall = outline?.contexts.length === 0 ? modelDials(outline) : undefined;
  if (!is_learned) {
    const advice = recordings.some((recording) => recording.is_taught)
      ? 'Press Learn.'
      : setting?.takes_people
        ? 'Play for a minute or two, and then press Learn.'
        : NO_RECORDINGS;
    return [emptyState('Nothing learned yet', `${advice} Until then, agents follow the behavior as it is written.`), glossary()];
  }
  const report = make('a', { href: `report?${new URLSearchParams({ project })}`, target: '_blank' }, 'Full report');
  const [pauses, choices] = [true, false].map((isPause) =>
    modifiers
      .map((modifier, index) => ({ ...modifier, ...cards[index] }))
      .filter(({ kind }) => (kind === 'Delay') === isPause)
      .sort((one, other) => (other.counts?.[0] ?? 0) - (one.counts?.[0] ?? 0))
      .map(({ card }) => card),
  );
  const took = `Learned in ${learning.seconds?.toFixed(2)} s`;
  return [
    make('div', 'row', report),
    glossary(),
    learning.summary &&
      make('details', '', make('summary', '', took), make('pre', '', learning.summary), folded(learning.warnings)),
    overall?.element ??
      emptyState(
        'Contexts have no dials',
        'The Agent panel shows which context is in control, and the report shows what each one learned.',
      ),
    choices.length > 0 && make('h2', '', 'Choices'),
    ...choices,
    pauses.length > 0 && make('h2', '', 'Pauses'),
    ...pauses,
  ];
}

/** @param {Room} room */
function showRoom(room) {
  const { project, is_learned, learning, outline, dials } = room;
  const hasRecordings = is_learned || room.recordings.some((recording) => recording.is_taught);
  refresh(find('habits', HTMLElement), [project, is_learned, hasRecordings, learning.seconds, outline], () => build(room));
  if (dials) [overall, ...cards.map(({ dial }) => dial)].forEach((control) => control?.show(dials));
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
  return button(`${name} at ${clock(since_start)}, before “${spaced(verb)}”`, () =>
    openReplay(file, { player, time, isPaused: true }),
  );
}

on('room', showRoom);
on('frame', countFirings);
on('examples', ({ modifier, found }) => {
  const card = cards[modifier];
  if (card)
    fill(
      card.examples,
      ...found.map(exampleLink),
      found.length === 0 && make('span', 'soft', 'The current recordings have no example of this.'),
    );
});
