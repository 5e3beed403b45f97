// A real studio in a scratch folder, and real Chromium.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const BINARY = process.env.PLAYALIKE ?? path.join(process.env.CARGO_TARGET_DIR ?? path.join(ROOT, 'target'), 'debug/playalike');
const PATIENCE_MILLISECONDS = 90_000;

function findChromium() {
  const places = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser'].map((name) => path.join(folder, name)),
  );
  return (
    process.env.CHROMIUM ??
    places.find((place) => fs.existsSync(place)) ??
    assert.fail('install Chromium, or name it in CHROMIUM')
  );
}

export class Studio {
  folder = fs.mkdtempSync(path.join(tmpdir(), 'playalike-'));
  browsers = [];
  errors = [];

  /** Everything is stopped and removed when the test ends. */
  constructor(test) {
    test?.after(() => this.close());
  }

  /** @param place The folder or the game.toml to open, in the scratch folder. */
  async start(place = '') {
    this.server = spawn(BINARY, ['studio', this.path(place), '--port', 0], { stdio: ['ignore', 'ignore', 'pipe'] });
    for await (const line of createInterface(this.server.stderr)) {
      [this.address] = line.match(/http:\S+/) ?? assert.fail(line);
      return this;
    }
    assert.fail('the studio did not start');
  }

  async kill() {
    if (this.server?.kill('SIGKILL')) await once(this.server, 'exit');
  }

  async close() {
    await Promise.all([this.kill(), ...this.browsers.map((browser) => browser.close())]);
    fs.rmSync(this.folder, { recursive: true, force: true });
    assert.deepEqual(this.errors, []);
  }

  /** A page in a browser of its own. */
  async browse(address) {
    const quiet = ['--disable-background-networking', '--disable-component-update', '--disable-sync'];
    const browser = await chromium.launch({ executablePath: findChromium(), args: quiet });
    this.browsers.push(browser);
    const page = await browser.newPage({ viewport: { width: 1366, height: 657 } });
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page.on('pageerror', (error) => this.errors.push(error.stack));
    await page.goto(address);
    return page;
  }

  async visit(project) {
    const page = await this.browse(`${this.address}#project=${project}`);
    await page.locator('#projects [aria-current="true"]', { hasText: project }).waitFor();
    await page.evaluate(async () => Object.assign(window, await import('./live.js'), await import('./view.js')));
    return page;
  }

  path(name) {
    return path.join(this.folder, name);
  }

  edit(name, change) {
    fs.writeFileSync(this.path(name), change(fs.readFileSync(this.path(name), 'utf8')));
  }

  /** A recording's header, and then its ticks. */
  lines(name) {
    return fs.readFileSync(this.path(name), 'utf8').trimEnd().split('\n').map(JSON.parse);
  }

  command(...words) {
    return JSON.parse(execFileSync(BINARY, [...words, '--json'], { cwd: this.folder, stdio: ['ignore', 'pipe', 'ignore'] }));
  }
}

/** Waits until a function of the page's state is true. The page allows no `eval`, which `waitForFunction` needs. */
export async function until(page, holds, argument) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    const result = await page.evaluate(holds, argument);
    if (result) return result;
    assert.ok(Date.now() < deadline, `this never held: ${holds}`);
    await page.waitForTimeout(40);
  }
}

/** Gives the entity that this browser plays. */
export async function play(page, name) {
  await page.getByLabel('Name').fill(name);
  await page.locator('#play').click();
  return (await until(page, () => window.live.show.you !== null && { id: window.live.show.you })).id;
}

export function entity(page, id) {
  return page.evaluate((id) => {
    const found = window.live.show.scene.entities.get(id);
    return found && { ...found, attrs: Object.fromEntries(found.attrs) };
  }, id);
}

/** Clicks the nearest entity of a kind with the real mouse, once the camera is at rest. Gives its id. */
export async function clickNearest(page, kind) {
  const { id, place } = await until(
    page,
    async (kind) => {
      const { view, live } = window;
      const before = view.toScreen([0, 0]);
      await new Promise((resolve) => setTimeout(resolve, 100));
      if (Math.hypot(...view.toScreen([0, 0]).map((axis, index) => axis - before[index])) > 1) return false;
      const { entities } = live.show.scene;
      const away = ({ pos }) => Math.hypot(...pos.map((axis, index) => axis - entities.get(live.show.you).pos[index]));
      const [nearest] = [...entities.values()].filter((one) => one.kind === kind).sort((one, other) => away(one) - away(other));
      return nearest && { id: nearest.id, place: view.toScreen(nearest.pos) };
    },
    kind,
  );
  await page.locator('#world').click({ position: { x: place[0], y: place[1] } });
  return id;
}

/** With the first few pairs' play on one layout as its recordings. It is not started yet. */
export function kitchenWith(context, count) {
  const studio = new Studio(context);
  studio.command('new', 'kitchen', 'kitchen');
  const kept = Array.from({ length: count }, (_, index) => `cramped_room-${index + 1}.jsonl`);
  for (const name of fs.readdirSync(studio.path('kitchen/recordings')).filter((name) => !kept.includes(name)))
    fs.rmSync(studio.path(`kitchen/recordings/${name}`));
  return studio;
}
