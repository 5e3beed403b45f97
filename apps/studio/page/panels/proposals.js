// What could be added to the tree: a card for each proposal, with its difference and its gain.

/** @import {Proposal, Room} from '../types.js' */
import { button, emptyState, find, make, refresh } from '../dom.js';
import { ask, on } from '../socket.js';

/** @param {Proposal} proposal @param {boolean} isLocked */
function card({ title, evidence, gain, is_accepted, lines }, isLocked) {
  const verdict = (/** @type {string} */ label, /** @type {boolean} */ accepts) =>
    Object.assign(
      button(label, () => ask('decide', { title, is_accepted: accepts }), ''),
      { ariaPressed: String(is_accepted === accepts), disabled: isLocked },
    );
  const state = is_accepted === null || isLocked ? '' : is_accepted ? 'It is in your tree.' : 'It is not in your tree.';
  const margin = Math.min(...lines.filter(({ change, text }) => text && change !== 'gap').map(({ text }) => text.search(/\S/)));
  const difference = lines.map(({ change, text }) => make('span', change, change === 'gap' ? text : text.slice(margin)));
  return make(
    'div',
    'card proposal',
    make('strong', '', title),
    make('p', 'soft', `${evidence} ${gain}`),
    make('pre', { tabIndex: 0 }, ...difference),
    make('div', 'row', verdict('Accept', true), verdict('Reject', false), make('span', 'soft', state)),
  );
}

/** @param {Room} room */
function build({ proposals, learning, behavior }) {
  if (!behavior.toLowerCase().endsWith('.xml')) return [emptyState('Only a tree can grow', 'Choose one as the behavior.')];
  const look = Object.assign(
    button('Look for proposals', () => ask('grow'), ''),
    { disabled: learning.is_under_way },
  );
  if (!proposals) {
    const advice = 'Playalike can propose branches for what your tree lacks, and conditions for what players mostly do.';
    return [emptyState('No proposals yet', advice), look];
  }
  const { list, tested_on, obstacle } = proposals;
  return [
    look,
    make('p', 'soft', list.length > 0 ? `Each was tested on ${tested_on}.` : `Nothing was found that helps on ${tested_on}.`),
    list.length > 0 && obstacle && make('p', 'problem', `${obstacle}.`),
    ...list.map((proposal) => card(proposal, obstacle !== null)),
  ];
}

on('room', (room) =>
  refresh(find('proposals', HTMLElement), [room.behavior, room.proposals, room.learning.is_under_way], () => build(room)),
);
