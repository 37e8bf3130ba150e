/* All the commands, with the output files and the progress bar that they share. */
#pragma once

#include "cli/check.h"
#include "cli/exec.h"
#include "cli/grade.h"
#include "cli/list.h"
#include "cli/new.h"
#include "cli/output_file.h"
#include "cli/record.h"
#include "cli/run.h"
#include "cli/sweep.h"
#include "cli/watch.h"
#include "host/progress_bar.h"
