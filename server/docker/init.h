// The exit statuses of a sealed container's first process, where they are not simply the bot's.
#pragma once

enum {
  kInitSignalBase = 128,  // Plus the number of the signal that killed the bot.
  // The first past those. A bot's own exit status is never reported as one of these.
  kInitInputEnded = 193,
  kInitSeatUnreachable = 194,
};
