// All that the game needs to run an agent: describe the world, tick, and carry out the intent.

#include "greenhouse.h"

PlayalikeWorld new_world(void) {
  PlayalikeWorld world;
  PlayalikePoint corners[4 * BENCHES];
  for (int corner = 0; corner < 4 * BENCHES; corner++) {
    const float *box = BENCH_BOXES[corner / 4];
    corners[corner] = (PlayalikePoint){box[(corner + 1) & 2], box[1 + (corner & 2)], 0};
  }
  check(playalike_world_new("benches", REACH, &world));
  check(playalike_world_set_walls(world, corners, (uint32_t[BENCHES]){4, 4}, BENCHES));
  return world;
}

void show(const Game *game, PlayalikeWorld world) {
  for (int id = 0; id < THINGS; id++) {
    const Thing *thing = &game->things[id];
    PlayalikeValue value = id == GARDENER ? playalike_number(game->water) : playalike_word(playalike_symbol(thing->state));
    check(playalike_world_put(world, id, playalike_symbol(thing->kind), (PlayalikePose){{thing->x, thing->y, 0}, 0}));
    check(playalike_world_set(world, id, playalike_symbol(id == GARDENER ? "water" : "state"), value));
  }
}

// A game with a navigation mesh would use that.
void walk(Game *game, PlayalikeWorld world, PlayalikePoint to) {
  PlayalikePose pose;
  check(playalike_world_step(world, GARDENER, to, STRIDE, &pose));
  game->things[GARDENER].x = pose.position.x;
  game->things[GARDENER].y = pose.position.y;
}

PlayalikeIntent play_frame(Game *game, PlayalikeWorld world, PlayalikeAgent agent) {
  PlayalikeOutcome outcome = game->was_refused ? PLAYALIKE_FAILED : game->busy_frames ? PLAYALIKE_UNDER_WAY : PLAYALIKE_DONE;
  PlayalikeIntent intent;
  check(playalike_tick(world, FRAME_SECONDS, &agent, &outcome, &intent, 1));
  game->was_refused = false;
  if (!intent.keeps_acting) game->busy_frames = 0;
  if (intent.verb) game_act(game, playalike_symbol_text(intent.verb), (int)intent.target);
  if (intent.movement == PLAYALIKE_TOWARD) walk(game, world, intent.point);
  return intent;
}
