// Starting a blind test, and what its answers have come to.

/** @import {Estimate, Marks, Part, Ratings, Room} from '../types.js' */
import { emptyState, fill, find, make, refresh } from '../dom.js';
import { NO_RECORDINGS } from '../live.js';
import { toast } from '../notices.js';
import { ask, on } from '../socket.js';
import { counted, spaced } from '../words.js';

const recordButton = find('record-agents', HTMLButtonElement);
let shownProject = '';

/** @param {Estimate} estimate @param {boolean} isShare */
function reading(estimate, isShare) {
  if (!estimate) return ['–'];
  const [value, low, high] = [estimate.value, estimate.low, estimate.high].map((number) =>
    isShare ? String(Math.round(number * 100)) : number.toFixed(1),
  );
  return [make('strong', '', value + (isShare ? '%' : '')), make('span', 'soft', ` (${low}–${high})`)];
}

/** @param {Part} part */
function card({ label, answers, right, sides }) {
  /** @param {string} title @param {keyof Marks} key */
  const row = (title, key) =>
    make(
      'tr',
      '',
      make('th', '', title),
      ...sides.map((side) => make('td', '', ...reading(side[key], key === 'taken_for_person'))),
    );
  return make(
    'div',
    'card ratings',
    make('div', 'row', make('strong', 'grows', spaced(label)), make('span', 'soft', counted(answers, 'answer'))),
    make('p', '', 'Guessed correctly: ', ...reading(right, true)),
    make(
      'table',
      '',
      make('tr', '', ...['', 'People', 'Agents'].map((title) => make('th', '', title))),
      row('Taken for a person', 'taken_for_person'),
      row('Humanness', 'humanness'),
      row('Entertainment', 'entertainment'),
    ),
  );
}

/** @param {Ratings} ratings */
function showRatings({ file, raters, overall, by_context, by_skill }) {
  const results = find('ratings', HTMLElement);
  if (!overall) return fill(results, emptyState('No answers yet', `Each answer is saved in ${file} straight away.`));
  const alone = raters === 1 ? ' They apply to this one rater only.' : '';
  fill(
    results,
    make('h2', '', `Results: ${counted(raters, 'rater')}`),
    make('p', 'soft', `From ${file}. Random guessing would get 50% right. Brackets show 95% confidence intervals.${alone}`),
    card(overall),
    make('h2', '', 'By the clip’s context'),
    ...by_context.map(card),
    make('h2', '', 'By the rater’s skill'),
    ...by_skill.map(card),
  );
}

/** @param {Room} room */
function showRoom({ project, recordings, setting, is_learned }) {
  const [people, agents] = ['person', 'agent'].map(
    (sort) => recordings.filter(({ source, folder, is_live }) => source === sort && folder !== 'trash' && !is_live).length,
  );
  const lack =
    people === 0
      ? setting?.takes_people
        ? ' Play first.'
        : ` ${NO_RECORDINGS}`
      : agents > 0
        ? ''
        : !setting
          ? ' Put recordings of agents in a folder of this project.'
          : is_learned
            ? ''
            : ' Press Learn.';
  const stock = `There ${people === 1 ? 'is' : 'are'} ${counted(people, 'recording')} of people, and ${agents} of agents.${lack}`;
  refresh(find('clip-stock', HTMLElement), stock, () => [stock]);
  recordButton.hidden = !setting;
  recordButton.disabled = !is_learned || people === 0;
  find('begin-rating', HTMLButtonElement).disabled = people === 0 || agents === 0;
  if (project !== shownProject) fill(find('ratings', HTMLElement));
  if (project !== shownProject && !find('blind', HTMLElement).hidden) ask('ratings');
  shownProject = project;
}

find('rater', HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  ask('begin_rating', {
    name: find('rater-name', HTMLInputElement).value,
    skill: find('rater-skill', HTMLInputElement).valueAsNumber,
  });
};
find('tab-blind', HTMLElement).addEventListener('focus', () => ask('ratings'));
recordButton.onclick = () => ask('record_agents');
on('recorded_agents', (count) => toast(`Saved ${counted(count, 'recording')} of agents.`));
on('ratings', showRatings);
on('room', showRoom);
