// The game without the library. It writes logs, and lets agents play over its standard input and output.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "serve.h"

static const char USAGE[] =
    "greenhouse log FOLDER FIRST LAST    Synthetic players with these numbers play, and tables log it\n"
    "greenhouse serve                    Answers Playalike's requests, as game.toml's command\n";

int main(int count, char **words) {
  if (count == 5 && strcmp(words[1], "log") == 0) {
    log_sessions(words[2], atoi(words[3]), atoi(words[4]));
  } else if (count == 2 && strcmp(words[1], "serve") == 0) {
    serve();
  } else {
    fputs(USAGE, stderr);
    return 2;
  }
  return 0;
}
