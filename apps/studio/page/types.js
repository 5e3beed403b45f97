// What the server sends. It is built in src/messages.rs and its neighbors.

/** @typedef {number[]} Point */
/** @typedef {number | boolean | string | Point | {entity: number} | null} Value */
/** @typedef {Record<string, Value>} Values */
/** @typedef {{id: number, kind?: string, pos?: Point, facing?: number, attrs?: Values}} Change */
/** @typedef {{verb: string, target?: number | null}} Action */
/**
 * @typedef {object} Tick
 * @property {number} t
 * @property {number[]} [remove]
 * @property {Change[]} [set]
 * @property {(Action & {actor: number})[]} [actions]
 * @property {{actor: number, values: Values}[]} [controls]
 * @property {{name: string, actor?: number, args?: Values}[]} [events]
 */
/** @typedef {{file: string, line: number | null, cause: string, help: string | null}} Problem */

/**
 * @typedef {object} Mesh
 * @property {Point[]} vertices
 * @property {number[][]} polygons
 * @property {{from: Point, to: Point}[]} [links]
 * @property {{entity: number, from: Point, to: Point}[]} [doors]
 */
/**
 * @typedef {object} Scenery
 * @property {any} [world] Whatever else a game draws its map from.
 * @property {boolean} [is_y_up]
 * @property {'open' | {grid?: string[], walls?: Point[][], mesh?: Mesh} | null} [terrain]
 * @property {Point[] | null} [floor] A point in each square where one can stand.
 * @property {number} [floor_cell] The side of those squares.
 * @property {Point[]} [track]
 */
/**
 * @typedef {object} Setting
 * @property {string} game
 * @property {boolean} takes_people
 * @property {string | null} member
 * @property {number} interval
 * @property {string[]} places
 * @property {number} place
 * @property {number} most_agents
 * @property {Scenery} scenery
 */

/** @typedef {{tag: string, label: string, line: number, is_leaf: boolean, end: number}} TreeNode */
/**
 * A habit. The two of a joint choice have one name, and so one dial.
 * @typedef {object} Modifier
 * @property {string} kind
 * @property {number} node
 * @property {string} habit
 * @property {[times: number, decisionPoints: number] | null} counts
 * @property {boolean} is_rate
 * @property {string} name Of this use.
 * @property {string} id Of all its uses.
 */
/**
 * @typedef {object} Outline
 * @property {TreeNode[]} nodes
 * @property {Modifier[]} modifiers
 * @property {{name: string, within: string[]}[]} contexts
 * @property {string[]} players
 * @property {boolean} has_movement
 */
/** @typedef {'off' | {times?: number, pinned?: number}} Dial */
/** @typedef {{humanness: number, skill?: number, like?: string, movement: boolean, modifiers: Record<string, Dial>}} Dials */
/**
 * @typedef {object} Proposal
 * @property {string} title
 * @property {string} evidence
 * @property {string} gain
 * @property {boolean | null} is_accepted
 * @property {{change: 'added' | 'removed' | 'kept' | 'gap', text: string}[]} lines
 */
/**
 * @typedef {object} RecordingEntry
 * @property {string} file
 * @property {string} folder
 * @property {string | null} map
 * @property {string[]} players
 * @property {boolean} is_synthetic
 * @property {string | null} source
 * @property {boolean} is_taught
 * @property {boolean} is_live
 * @property {number | null} seconds
 * @property {number | null} written_at
 */
/**
 * @typedef {object} Room
 * @property {string} project
 * @property {Setting | null} setting
 * @property {[number, string][]} people
 * @property {number} crowd
 * @property {string[]} behaviors
 * @property {string} behavior
 * @property {Outline | null} outline
 * @property {Dials | null} dials
 * @property {number[]} agents
 * @property {boolean} is_learned
 * @property {boolean} is_stale
 * @property {Problem[]} problems
 * @property {Problem[]} game_failure
 * @property {boolean} has_game_file
 * @property {Problem[]} misspelt
 * @property {Problem[]} unknown
 * @property {Problem[]} warnings
 * @property {{is_under_way: boolean, summary: string | null, seconds: number | null, warnings: Problem[], problems: Problem[]}} learning
 * @property {{tested_on: string, list: Proposal[], obstacle: string | null} | null} proposals
 * @property {RecordingEntry[]} recordings
 */

/**
 * @typedef {object} AgentState
 * @property {number} entity
 * @property {string | null} persona
 * @property {number[]} running
 * @property {[string, Value][]} variables
 * @property {string | null} context
 * @property {boolean} is_scripted
 * @property {{from: string | null, to: string, reason: string}[]} changes
 */
/** @typedef {[entity: number, modifier: number, pause: number | null]} Firing */
/** @typedef {{tick: Tick, is_first: boolean, you: number | null, display: object | null, mind: AgentState | null, firings: Firing[]}} Frame */

/**
 * @typedef {object} Step
 * @property {number} start
 * @property {number} end
 * @property {Action} deed
 * @property {Action | null} ghost_deed
 * @property {number} interval
 * @property {Point[]} trail
 * @property {{kind: string, habit: string}[]} firings
 * @property {{reason: string, advice: string, line: number | null} | null} unexplained
 */
/** @typedef {{start: number, end: number, context: string, reason: string, is_scripted: boolean, controls: [number, Values][]}} Stretch */
/**
 * @typedef {object} ReplayData
 * @property {string} file
 * @property {string} game
 * @property {{entity: number, name: string, source: string}[]} players
 * @property {number} player
 * @property {number} start
 * @property {number} end
 * @property {Scenery} scenery
 * @property {Step[]} steps
 * @property {Stretch[]} stretches
 * @property {Problem[]} warnings
 */
/** @typedef {{file: string, player: number, name: string, time: number, since_start: number, verb: string}} Example */

/** @typedef {{game: string, player: number, scenery: Scenery, ticks: Tick[]}} Clip */
/** @typedef {{answered: number, count: number, clip: Clip | null, right: number | null}} Showing */
/** @typedef {{value: number, low: number, high: number} | null} Estimate */
/** @typedef {Record<'taken_for_person' | 'humanness' | 'entertainment', Estimate>} Marks */
/** @typedef {{label: string, answers: number, right: Estimate, sides: [people: Marks, agents: Marks]}} Part */
/** @typedef {{file: string, raters: number, overall: Part | null, by_context: Part[], by_skill: Part[]}} Ratings */

/**
 * @typedef {object} Replies
 * @property {string[]} projects
 * @property {Room} room
 * @property {Frame} frame
 * @property {{label: string, share: number}} progress
 * @property {Problem} problem
 * @property {string | null} stopped
 * @property {ReplayData} reel
 * @property {[time: number, ticks: Tick[]]} clip
 * @property {{modifier: number, found: Example[]}} examples
 * @property {string} trimmed
 * @property {string} discarded
 * @property {string[]} restored
 * @property {number} recorded_agents
 * @property {Showing} blind_clip
 * @property {Ratings} ratings
 */

export {};
