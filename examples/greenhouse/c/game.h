// A small game that knows nothing of Playalike. A gardener waters plants, picks their fruit, and refills the can.

#ifndef GAME_H
#define GAME_H

#include <stdbool.h>
#include <stdint.h>

enum { GARDENER = 0, FIRST_TAP = 1, FIRST_PLANT = 3, THINGS = 13, BENCHES = 2, FULL_CAN = 3, FRAMES = 3000 };

#define FRAME_SECONDS 0.1
#define ACTION_SECONDS 0.4
#define SPEED 3.0f
#define STRIDE 0.3f
#define REACH 1.0f

typedef struct {
  const char *kind;
  // "growing", "dry" or "ripe" for a plant, and "open" for a tap.
  const char *state;
  float x, y;
  int frames_left, waterings;
} Thing;

typedef struct {
  Thing things[THINGS];
  int frame, water, fruit;
  uint32_t dice;
  // The gardener's action, while it has frames left.
  const char *verb;
  int target, busy_frames;
  bool was_refused;
} Game;

// Each one's lowest x and y, and its highest.
extern const float BENCH_BOXES[BENCHES][4];

// A number from 0 to sides - 1.
int roll(uint32_t *dice, int sides);
Game game_new(uint32_t seed);
bool game_allows(const Game *game, const char *verb, int target);
void game_act(Game *game, const char *verb, int target);
void game_advance(Game *game);

#endif
