/* The [array.NAME] sections, through all layers. */
#pragma once

#include "scenario/settings.h"

Layout arrays_build(Loader *loader, const Layer *layers, int count, const Names *params);
