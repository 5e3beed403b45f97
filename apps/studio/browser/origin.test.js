import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { Studio } from './studio.js';

/** What becomes of a socket to the studio, and of a picture from it. */
function reach(page, address) {
  return page.evaluate(
    (address) =>
      Promise.all([
        new Promise((resolve) =>
          Object.assign(new WebSocket(`${address.replace('http', 'ws')}socket`), {
            onmessage: () => resolve('heard'),
            onerror: () => resolve('refused'),
          }),
        ),
        new Promise((resolve) =>
          Object.assign(new Image(), {
            src: `${address}icon.svg?again`,
            onload: () => resolve('seen'),
            onerror: () => resolve('refused'),
          }),
        ),
      ]),
    address,
  );
}

test('a page from another origin is refused, and the studio’s own is not', async (context) => {
  const studio = await new Studio(context).start();
  const other = createServer((_, response) => response.end('<!DOCTYPE html><title>another site</title>')).listen(0, '127.0.0.1');
  context.after(() => other.close().closeAllConnections());
  await once(other, 'listening');

  assert.deepEqual(await reach(await studio.visit('quest'), studio.address), ['heard', 'seen']);
  const foreign = await studio.browse(`http://127.0.0.1:${other.address().port}/`);
  assert.deepEqual(await reach(foreign, studio.address), ['refused', 'refused']);
});
