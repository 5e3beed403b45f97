#ifndef SERVE_H
#define SERVE_H

#include "../c/game.h"

void serve(void);

#endif
