// The project's recordings.

/** @import {Room, RecordingEntry} from '../types.js' */
import { button, emptyState, find, make, refresh } from '../dom.js';
import { toast } from '../notices.js';
import { closeReplay, openReplay, replayedFile } from '../replay/replay.js';
import { ask, on } from '../socket.js';
import { baseName, counted, spaced } from '../words.js';

const TRASH = 'trash';

/** Its card is about to go, and must not take the focus with it. @param {string} request @param {string} file */
function move(request, file) {
  ask(request, file);
  find('tab-recordings', HTMLElement).focus();
}

/** @param {string} file */
function discard(file) {
  if (replayedFile() === file) closeReplay();
  move('discard', file);
}

/** @param {RecordingEntry} recording */
function card({ file, folder, map, players, is_synthetic, is_live, written_at }) {
  const who = players.length > 2 ? counted(players.length, 'player') : players.join(' and ');
  const when = written_at && new Date(written_at * 1000).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  const facts =
    map === null ? 'This file cannot be read. Press Replay to see why.' : [who, spaced(map), when].filter(Boolean).join(' · ');
  const change = folder === TRASH ? button('Bring back', () => move('restore', file)) : button('Throw away', () => discard(file));
  const name = make('strong', { className: 'grows', title: file }, baseName(file));
  return make(
    'div',
    'card recording-entry',
    make(
      'div',
      'row',
      name,
      is_live && make('span', 'badge recording', 'recording'),
      is_synthetic && make('span', 'badge', 'synthetic'),
    ),
    make('p', 'soft', facts),
    !is_live &&
      make(
        'div',
        'row',
        button('Replay', () => openReplay(file)),
        ['', 'recordings', TRASH].includes(folder) && change,
      ),
  );
}

/** @param {Room} room */
function showRoom({ recordings }) {
  refresh(find('recordings', HTMLElement), recordings, () => {
    if (recordings.length === 0) return [emptyState('No recordings yet', 'Whatever you play is recorded, and appears here.')];
    const newestFirst = recordings.toSorted((one, other) => (other.written_at ?? Infinity) - (one.written_at ?? Infinity));
    /** @param {RecordingEntry} recording */
    const heading = (recording) =>
      recording.is_taught ? 'Learn uses these' : recording.folder === TRASH ? 'Thrown away' : 'Not learned from';
    return ['Learn uses these', 'Not learned from', 'Thrown away'].flatMap((title) => {
      const own = newestFirst.filter((recording) => heading(recording) === title);
      return own.length > 0 ? [make('h2', '', `${title} (${own.length})`), ...own.map(card)] : [];
    });
  });
}

on('room', showRoom);
on('stopped', (file) => {
  if (file) toast(`Saved ${baseName(file)}.`, { offer: ['Replay', () => openReplay(file)] });
  else toast('That recording had no action in it, and was thrown away.');
});
on('discarded', (file) => toast(`${baseName(file)} is in the trash.`, { offer: ['Undo', () => ask('restore', file)] }));
on('restored', (replaced) => {
  if (replaced.includes(replayedFile() ?? '')) closeReplay();
  if (replaced.length > 0) toast(`It replaces ${counted(replaced.length, 'recording')} of the same play, now in the trash.`);
});
