// The one connection to the studio. It comes back by itself when the studio does.

/** @import {Replies} from './types.js' */

const RETRY_MILLISECONDS = 1000;

/** @type {Map<string, ((body: never) => void)[]>} */
const listeners = new Map();
/** @type {WebSocket | undefined} */
let socket;

/**
 * @template {keyof Replies} Subject
 * @param {Subject} subject
 * @param {(body: Replies[Subject]) => void} listener
 */
export function on(subject, listener) {
  listeners.set(subject, [...(listeners.get(subject) ?? []), listener]);
}

/** @param {string} request @param {unknown} [body] */
export function ask(request, body = null) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ [request]: body }));
}

/** @param {(isConnected: boolean) => void} tell */
export function connect(tell) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => tell(true);
  socket.onmessage = (message) => {
    const [subject, body] = /** @type {[string, never]} */ (JSON.parse(message.data));
    listeners.get(subject)?.forEach((listener) => listener(body));
  };
  socket.onclose = () => {
    tell(false);
    setTimeout(() => connect(tell), RETRY_MILLISECONDS);
  };
}
