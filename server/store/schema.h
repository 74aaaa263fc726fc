#pragma once

#include "server/store/dialect.h"

namespace arena {

// Takes a database of any earlier format, or an empty one, to the present format.
Status Migrate(soci::session& sql);

}  // namespace arena
