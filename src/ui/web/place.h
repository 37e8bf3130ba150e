/* Where the user is in a scenario, and what they have changed, for the page's address. A place is a
 * JSON list of [name, value] pairs. Most are options of the command line without their dashes. */
#pragma once

#include "ui/app/app.h"

#include <jansson.h>

json_t *place_of(const App *app);
/* Goes as far as it can. So after an edit that removes a step, the rest of the place still holds.
 */
void place_return(App *app, const json_t *place);
