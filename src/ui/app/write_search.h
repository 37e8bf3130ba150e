/* Goes from the element that the data view has selected to the moment when it was last written. */
#pragma once

#include "ui/app/app.h"

/* If no thread wrote the element, a notice says what did. */
void app_go_to_write(App *app);
