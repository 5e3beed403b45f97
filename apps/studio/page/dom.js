// Building the page. Strings only ever become text nodes, so no name from a file can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties Or just its class.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/**
 * A listener that ignores the second click of a double-click. By then the first may have put another button under the pointer.
 * @param {() => unknown} act
 */
export function onFirstClick(act) {
  return (/** @type {MouseEvent} */ event) => void (event.detail <= 1 && act());
}

/** @param {string} label @param {() => void} onclick @param {string} [className] */
export function button(label, onclick, className = 'quiet') {
  return make('button', { className, onclick: onFirstClick(onclick) }, label);
}

/** One of our own sentences, with what stands between backticks set as code. @param {string} text */
export function withCode(text) {
  return text.split('`').map((piece, index) => (index % 2 === 1 ? make('code', '', piece) : piece));
}

/** @param {string} title @param {string} advice */
export function emptyState(title, advice) {
  return make('p', 'empty', make('strong', '', title), advice);
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Rebuilds an element only when what it shows has changed, so that focus and open lists last.
 * @param {Element} element
 * @param {unknown} contents
 * @param {() => Child[]} build
 */
export function refresh(element, contents, build) {
  const key = JSON.stringify(contents);
  if (shown.get(element) !== key) fill(element, ...build());
  shown.set(element, key);
}

/** @param {HTMLSelectElement} select @param {[value: string, label: string][]} options @param {string} chosen */
export function offer(select, options, chosen) {
  refresh(select, options, () => options.map(([value, label]) => make('option', { value }, label)));
  select.value = chosen;
}
