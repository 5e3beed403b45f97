// The canvas, and which part of the world it shows.

/** @import {Painter, Show} from './paint/painter.js' */
import { find } from './dom.js';
import { between } from './scene.js';
import { entityName, spaced, valueName } from './words.js';

const MOST_ZOOM = 64;
const ZOOM_STEP = 1.4;
/** How much of the way to its goal the camera goes in a second, as an exponent. */
const EAGERNESS = 7;

export class View {
  canvas = find('world', HTMLCanvasElement);
  pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d', { alpha: false }));
  /** The world's point in the middle of the canvas. */
  center = [0, 0];
  /** CSS pixels in one of the game's units. */
  scale = 1;
  zoom = 1;
  /** @type {number[] | undefined} Where it has been dragged since it last drew. */
  anchor;
  /** Whether it has been dragged off the one whom it followed. */
  isAway = false;
  /** @type {Show | undefined} */
  show;
  width = 0;
  height = 0;
  /** @type {Painter | undefined} */
  painter;
  drawnAt = 0;

  constructor() {
    find('zoom-in', HTMLButtonElement).onclick = () => this.zoomBy(ZOOM_STEP);
    find('zoom-out', HTMLButtonElement).onclick = () => this.zoomBy(1 / ZOOM_STEP);
    find('follow', HTMLButtonElement).onclick = () => (this.isAway = false);
    this.canvas.addEventListener('mousemove', (event) => {
      if (event.buttons === 1) this.pan(-event.movementX, -event.movementY);
      this.canvas.title = this.describe(event);
    });
    this.canvas.addEventListener('wheel', (event) => this.zoomBy(event.deltaY < 0 ? ZOOM_STEP : 1 / ZOOM_STEP), {
      passive: true,
    });
  }

  /** In CSS pixels. @param {number} right @param {number} down */
  pan(right, down) {
    const [x, y] = this.toScreen(this.anchor ?? this.center);
    this.anchor = this.toWorld(x + right, y + down);
    this.isAway = this.show?.canLookAround ?? false;
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = Math.min(MOST_ZOOM, Math.max(1 / MOST_ZOOM, this.zoom * factor));
  }

  /** @param {number[]} point @returns {[number, number]} In CSS pixels from the canvas's corner. */
  toScreen([x, y]) {
    const down = this.painter?.isYUp ? -1 : 1;
    return [this.width / 2 + (x - this.center[0]) * this.scale, this.height / 2 + (y - this.center[1]) * this.scale * down];
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  toWorld(x, y) {
    const down = this.painter?.isYUp ? -1 : 1;
    return [this.center[0] + (x - this.width / 2) / this.scale, this.center[1] + ((y - this.height / 2) / this.scale) * down];
  }

  /** Matches the canvas's pixels to its size on the page, and clears it. */
  clear() {
    const { canvas, pen } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = '#202733';
    pen.fillRect(0, 0, this.width, this.height);
  }

  /** @param {Painter} painter @param {Show} show @param {number} now In milliseconds. */
  draw(painter, show, now) {
    this.clear();
    const isNew = painter !== this.painter;
    if (isNew) [this.painter, this.zoom, this.isAway] = [painter, 1, false];
    this.show = show;
    find('follow', HTMLButtonElement).hidden = !this.isAway;
    painter.include?.(show.scene);
    const subject = show.scene.entities.get(show.focus ?? -1);
    const focus = this.isAway ? undefined : subject;
    const [left, top, right, bottom] = painter.bounds;
    const whole = Math.min(this.width / (right - left), this.height / (bottom - top));
    const usual = subject ? Math.max(whole, painter.closeScale) : whole;
    this.zoom = Math.max(this.zoom, whole / usual);
    const scale = usual * this.zoom;
    const middle = between([left, top], [right, bottom], 0.5);
    const wanted = focus ? between(focus.from, focus.pos, show.blend) : (this.anchor ?? this.center);
    // It stops at the world's edge, and centers an axis that fits.
    const goal = [
      [left, right, this.width],
      [top, bottom, this.height],
    ].map(([low, high, side], axis) => {
      const half = side / scale / 2;
      return high - low <= 2 * half ? middle[axis] : Math.min(high - half, Math.max(low + half, wanted[axis]));
    });
    const share = isNew || !focus || scale !== this.scale ? 1 : 1 - Math.exp((-EAGERNESS * (now - this.drawnAt)) / 1000);
    [this.center, this.scale, this.drawnAt] = [between(this.center, goal, share), scale, now];
    this.anchor = undefined;
    this.keepClear(focus ? wanted : undefined);
    if (scale > 0) painter.paint(this, show);
  }

  /** Moves the game's display to the other side while a point is on its side. @param {number[] | undefined} point */
  keepClear(point) {
    const share = point ? this.toScreen(point)[0] / this.width : 0.5;
    if (Math.abs(share - 0.5) > 0.12 || !point) this.canvas.parentElement?.classList.toggle('display-right', share < 0.5);
  }

  /** The entity under the mouse, with its attributes. @param {MouseEvent} event */
  describe(event) {
    const entity = this.show && this.pick(event, this.show, () => true);
    const scene = this.show?.scene;
    if (!entity || !scene || !this.painter?.include) return '';
    const attributes = [...entity.attrs].map(([name, value]) => `${spaced(name)}: ${valueName(scene, value)}`);
    return [entityName(scene, entity.id), `id: ${entity.id}`, ...attributes].join('\n');
  }

  /**
   * The entity under the mouse.
   * @param {MouseEvent} event @param {Show} show @param {(kind: string) => boolean} isWanted
   */
  pick(event, { scene }, isWanted) {
    const [x, y] = this.toWorld(event.offsetX, event.offsetY);
    let [nearest, least] = [-1, Math.max(this.painter?.grip ?? 0, 12 / this.scale)];
    for (const { id, kind, pos } of scene.entities.values()) {
      const distance = Math.hypot(pos[0] - x, pos[1] - y);
      if (distance < least && isWanted(kind)) [nearest, least] = [id, distance];
    }
    return scene.entities.get(nearest);
  }
}

export const view = new View();
