/** @import {Point} from '/types.js' */

/**
 * @typedef {object} World
 * @property {Point} size
 * @property {{name: string, start: Point, ground: 'grass' | 'sand'}[]} areas
 * @property {{look: 'rock' | 'water' | 'forest' | 'house', points: Point[]}[]} obstacles
 * @property {{sort: {name: string, strength: object | null}, at: Point, radius: number}[]} spreads
 */
/** @typedef {{title: string, giver: string, task: {kill?: string, collect?: string}, done: number, count: number}} Quest */

export {};
