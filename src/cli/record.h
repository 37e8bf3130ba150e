/* warploom record: writes a lecture as a web page or an asciicast. */
#pragma once

#include "cli/options.h"

ExitStatus command_record(const Options *options, Error *error);
