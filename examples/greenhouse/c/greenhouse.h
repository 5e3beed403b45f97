// The part of the game that links the library.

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

// main.c: ends the program with the library's message.
void check(PlayalikeResult result);

#endif
