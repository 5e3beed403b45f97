/** @import {Scene} from '../scene.js' */
/** @import {View} from '../view.js' */

/**
 * What there is to draw.
 * @typedef {object} Show
 * @property {Scene} scene
 * @property {number} blend How far entities are from their last place to this one, from 0 to 1.
 * @property {number | null} focus Whom the camera follows.
 * @property {number | null} you
 * @property {Map<number, string>} names Of those who are no agents.
 * @property {number[]} [agents]
 * @property {boolean} [canLookAround] Whether a drag takes the camera off the focus.
 */
/**
 * @typedef {object} Painter
 * @property {number[]} bounds Left, top, right and bottom, in the game's units.
 * @property {number} closeScale Pixels in a unit while somebody is followed.
 * @property {number} grip How near a click must be, and how large a player is, in the game's units.
 * @property {boolean} [isYUp]
 * @property {(scene: Scene) => void} [include] Widens the bounds, if they depend on what is there.
 * @property {(view: View, show: Show) => void} paint
 */

export {};
