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

// routes.c
// The length of the gardener's route to a thing.
float game_path(const Game *game, int target);
// One stride on the way to a point.
void game_walk_to(Game *game, float x, float y);
// One stride in a direction, unless a bench is in the way.
void game_walk_along(Game *game, float degrees);

// synthetic.c: a scripted player, who stands in for the people whom a real game would watch.
typedef struct {
  uint32_t dice;
  int slowness, pause, target;
  const char *verb;
} Synthetic;
Synthetic synthetic_new(uint32_t seed);
// Whether it starts an action.
bool synthetic_frame(Synthetic *player, Game *game);

// telemetry.c: the synthetic players with these numbers play, and tables such as a game writes for its analysts log it.
void log_sessions(const char *folder, int first, int last);

#endif
