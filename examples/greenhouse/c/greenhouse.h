#ifndef GREENHOUSE_H
#define GREENHOUSE_H

#include <playalike.h>
#include <stdio.h>

#include "game.h"

// integration.c
PlayalikeWorld new_world(void);
void show(const Game *game, PlayalikeWorld world);
void walk(Game *game, PlayalikeWorld world, PlayalikePoint to);
PlayalikeIntent play_frame(Game *game, PlayalikeWorld world, PlayalikeAgent agent);

// leaves.c
enum { LEAF_COUNT = 3 };
extern const PlayalikeLeaf LEAVES[LEAF_COUNT];

// synthetic.c: a scripted player, who stands in for the people whom a real game would watch.
typedef struct {
  uint32_t dice;
  int slowness, pause, target;
  const char *verb;
} Synthetic;
Synthetic synthetic_new(uint32_t seed);
// Whether it starts an action.
bool synthetic_frame(Synthetic *player, Game *game, PlayalikeWorld world);

// telemetry.c: tables such as a game writes for its analysts.
typedef struct {
  FILE *states, *actions, *players;
} Telemetry;
Telemetry telemetry_open(const char *folder);
void telemetry_states(Telemetry tables, int session, const Game *game);
void telemetry_action(Telemetry tables, int session, const Game *game);
void telemetry_close(Telemetry tables);

// main.c: ends the program with the library's message.
void check(PlayalikeResult result);

#endif
