// The scene at any time of a recording, from clips that the server sends as they are needed.

/** @import {Tick} from '../types.js' */
import { Scene } from '../scene.js';
import { ask } from '../socket.js';

/** The next clip is asked for so long before this one ends. */
const LEAD_SECONDS = 6;

export class Playback {
  scene = new Scene();
  /** How far the time is from the last tick to the scene's, from 0 to 1. */
  blend = 1;
  /** @type {Tick[]} */
  clip = [];
  /** How many of the clip's ticks the scene includes. */
  applied = 0;
  /** @type {number | null} The time for which a clip is on its way. */
  awaited = null;
  /** The time for which this clip was asked. */
  asked = 0;

  /** @param {number} end The time of the recording's last tick. */
  constructor(end) {
    this.end = end;
  }

  /** One that has all its ticks, and asks for none. @param {Tick[]} clip */
  static holding(clip) {
    return Object.assign(new Playback(clip.at(-1)?.t ?? 0), { clip });
  }

  /** One for another time was asked for by an earlier replay. @param {number} time @param {Tick[]} clip */
  load(time, clip) {
    if (this.awaited !== time) return;
    [this.clip, this.applied, this.asked, this.awaited] = [clip, 0, this.awaited, null];
  }

  /** Gives whether the scene is now that of this time. @param {number} time */
  moveTo(time) {
    const { clip } = this;
    const last = clip.at(-1)?.t ?? -Infinity;
    const isCovered = clip.length > 0 && time >= Math.min(clip[0].t, this.asked) && time <= last;
    if (this.awaited === null && (!isCovered || (last < this.end && time > last - LEAD_SECONDS)))
      ask('seek', (this.awaited = time));
    if (!isCovered) return false;
    if (this.applied === 0 || time < clip[Math.max(0, this.applied - 2)].t) [this.scene, this.applied] = [new Scene(), 0];
    while (this.applied === 0 || clip[this.applied - 1].t < time) this.scene.apply(clip[this.applied++]);
    const before = clip[this.applied - 2]?.t;
    this.blend = before === undefined ? 1 : Math.max(0, (time - before) / (this.scene.time - before));
    return true;
  }
}
