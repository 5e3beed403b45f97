// A designer's dials: those of the whole model, and one for each modifier. The studio saves each change.

/** @import {Dial, Dials, Modifier, Outline} from '../types.js' */
import { button, make, offer } from '../dom.js';
import { meaningOf } from '../glossary.js';
import { live } from '../live.js';
import { ask } from '../socket.js';

const FACTORS = [0, 0.25, 0.5, 1, 2, 4, 8, 16];
/** What a modifier may be pinned at. */
const PINS = {
  probability: [0, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 1],
  pause: [0, 0.1, 0.25, 0.5, 1, 2, 4, 8],
  rate: [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1],
};

/** @typedef {{element: HTMLElement, show: (dials: Dials) => void}} Control */

/** @param {(dials: Dials) => unknown} change */
function turn(change) {
  const dials = live.room?.dials;
  if (!dials) return;
  // In place, so that a second change that comes before the reply builds on this one.
  change(dials);
  ask('dials', dials);
}

/** @param {string} ariaLabel @param {number} max @param {(value: number) => void} set */
function slider(ariaLabel, max, set) {
  const input = make('input', { type: 'range', min: '0', max: String(max), ariaLabel, oninput: () => set(input.valueAsNumber) });
  const output = make('output', '');
  /** @param {number} value @param {string} reading */
  const show = (value, reading) => {
    if (!input.matches(':active')) input.value = String(value);
    output.value = input.ariaValueText = reading;
  };
  return { parts: [input, output], show };
}

/** @param {number} share */
const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {Outline} outline @returns {Control} */
export function modelDials({ players, has_movement }) {
  const humanness = slider('Humanness', 20, (step) => turn((dials) => (dials.humanness = step / 20)));
  const skill = slider('Skill', 11, (step) => turn((dials) => (dials.skill = step > 0 ? (step - 1) / 10 : undefined)));
  const like = make('select', {
    className: 'grows',
    ariaLabel: 'Like',
    onchange: () => turn((dials) => (dials.like = like.value || undefined)),
  });
  const movement = make('input', { type: 'checkbox', onchange: () => turn((dials) => (dials.movement = movement.checked)) });
  /** @param {string} label @param {string} title @param {Node[]} parts */
  const row = (label, title, parts) => make('div', { className: 'row', title }, make('span', 'name', label), ...parts);
  const element = make(
    'div',
    'card dials',
    row('Humanness', 'From the tree as written to everything that it has learned', humanness.parts),
    players.length > 0 && row('Skill', 'From the slowest recorded play to the quickest', skill.parts),
    players.length > 1 && row('Like', 'The player whom the agents imitate', [like]),
    make(
      'div',
      'row',
      has_movement && make('label', 'field', movement, 'Learned movement'),
      make('span', 'grows'),
      button('As learned', () => ask('dials', {})),
    ),
  );
  /** @param {Dials} dials */
  const show = (dials) => {
    humanness.show(dials.humanness * 20, percent(dials.humanness));
    if (dials.skill === undefined) skill.show(0, 'any');
    else skill.show(1 + dials.skill * 10, percent(dials.skill));
    offer(
      like,
      ['', ...players].map((name) => [name, name || 'any player']),
      dials.like ?? '',
    );
    movement.checked = dials.movement;
  };
  return { element, show };
}

/** @param {Modifier} modifier @returns {Control} */
export function modifierDial({ name, id, kind, habit, is_rate }) {
  const form = kind === 'Delay' ? 'pause' : is_rate ? 'rate' : 'probability';
  /** @param {Dial} dial */
  const set = (dial) => turn((dials) => (dials.modifiers[name] = dial));
  const isPinned = () => pin.ariaPressed === 'true';
  const strength = slider(`Strength: ${habit}`, FACTORS.length - 1, (step) =>
    set(isPinned() ? { pinned: PINS[form][step] } : step === 0 ? 'off' : { times: FACTORS[step] }),
  );
  const pin = button('Pin', () => set(isPinned() ? { times: 1 } : { pinned: PINS[form][4] }));
  pin.title = `Fix its ${form}, whatever the situation and the player`;
  const element = make('div', 'row grows', ...strength.parts, pin);
  /** @param {Dials} dials */
  const show = ({ modifiers }) => {
    const dial = modifiers[name] ?? modifiers[id] ?? {};
    const { times = 1, pinned } = dial === 'off' ? { times: 0, pinned: undefined } : dial;
    const [value, steps] = pinned === undefined ? [times, FACTORS] : [pinned, PINS[form]];
    const reading =
      pinned === undefined ? `${times}×` : { probability: percent(value), pause: `${value} s`, rate: `${value}/s` }[form];
    strength.show(
      steps.findLastIndex((step) => step <= value),
      value === 0 ? 'off' : reading,
    );
    strength.parts[1].title = pinned === undefined ? `1×: ${meaningOf('1×')}` : meaningOf('Pin');
    pin.ariaPressed = String(pinned !== undefined);
    element.closest('.habit')?.classList.toggle('is-off', value === 0);
  };
  return { element, show };
}
