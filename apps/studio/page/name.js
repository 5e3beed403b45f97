// Who plays in this browser. Players are told apart by name, so no two browsers may start with the same.

const COOKIE = 'playalike_player';
const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** It is kept in a cookie, which unlike local storage is the same on every port. */
function pseudonym() {
  const kept = document.cookie.match(new RegExp(`(?:^|; )${COOKIE}=([0-9a-f]{8})`))?.[1];
  const code = kept ?? crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, '0');
  document.cookie = `${COOKIE}=${code}; max-age=${YEAR_SECONDS}; samesite=strict`;
  return `player ${code}`;
}

/** The name that was typed here last, or else the browser's pseudonym. */
export function playerName() {
  const typed = localStorage.getItem('name');
  // Any number of browsers may have stored this one, which nobody chose.
  return typed && typed !== 'player 1' ? typed : pseudonym();
}

/** An empty name goes back to the pseudonym. @param {string} name */
export function keepName(name) {
  if (['', pseudonym()].includes(name.trim())) localStorage.removeItem('name');
  else localStorage.setItem('name', name);
}
