#include "game.h"

#include <string.h>

enum { ACTION_FRAMES = 5, WATERINGS_TO_RIPEN = 2 };

const float BENCH_BOXES[BENCHES][4] = {{4, 3, 16, 4}, {4, 8, 16, 9}};
static const float PLACES[THINGS][2] = {{10, 1},    {1, 1},    {19, 11},   {6, 2.5f},  {13, 2.5f}, {5, 4.5f}, {8, 4.5f},
                                        {11, 4.5f}, {14, 4.5f}, {7, 7.5f}, {12, 7.5f}, {6, 9.5f},  {14, 9.5f}};

int roll(uint32_t *dice, int sides) {
  *dice = *dice * 1664525u + 1013904223u;
  return (int)(*dice >> 8) % sides;
}

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

static void sow(Game *game, Thing *plant) {
  plant->state = "growing";
  plant->frames_left = 50 + roll(&game->dice, 400);
}

Game game_new(uint32_t seed) {
  Game game = {.water = FULL_CAN, .dice = seed};
  for (int id = 0; id < THINGS; id++) {
    const char *kind = id == GARDENER ? "gardener" : id < FIRST_PLANT ? "tap" : "plant";
    game.things[id] = (Thing){.kind = kind, .state = id == GARDENER ? "" : "open", .x = PLACES[id][0], .y = PLACES[id][1]};
    if (id >= FIRST_PLANT) sow(&game, &game.things[id]);
  }
  return game;
}

bool game_allows(const Game *game, const char *verb, int target) {
  const char *state = target >= 0 && target < THINGS ? game->things[target].state : "";
  return (is(verb, "refill") && is(state, "open")) || (is(verb, "pick") && is(state, "ripe")) ||
         (is(verb, "water") && is(state, "dry") && game->water > 0);
}

static bool is_near(const Thing *one, const Thing *other) {
  float x = one->x - other->x, y = one->y - other->y;
  return x * x + y * y <= 2 * REACH * REACH;
}

void game_act(Game *game, const char *verb, int target) {
  game->was_refused = !game_allows(game, verb, target) || !is_near(&game->things[GARDENER], &game->things[target]);
  game->verb = verb;
  game->target = target;
  game->busy_frames = game->was_refused ? 0 : ACTION_FRAMES;
}

void game_advance(Game *game) {
  game->frame++;
  for (Thing *plant = &game->things[FIRST_PLANT]; plant < &game->things[THINGS]; plant++) {
    if (plant->frames_left > 0 && --plant->frames_left == 0) plant->state = plant->waterings < WATERINGS_TO_RIPEN ? "dry" : "ripe";
  }
  if (game->busy_frames == 0 || --game->busy_frames > 0) return;
  Thing *target = &game->things[game->target];
  if (is(game->verb, "refill")) {
    game->water = FULL_CAN;
    return;
  }
  if (is(game->verb, "water")) {
    game->water--;
    target->waterings++;
  } else {
    game->fruit++;
    target->waterings = 0;
  }
  sow(game, target);
}
