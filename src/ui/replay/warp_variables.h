/* The variables of the selected warp as the code view shows them: before the instruction that the
 * warp is shown at, with a mark on what has changed since the warp came to its previous line. */
#pragma once

#include "base/progress.h"
#include "gpu/config.h"
#include "simt/inspect/variable_table.h"

typedef struct Replay Replay;

/* What a table has been filled for. */
typedef struct {
    int64_t focus, block, cycle;
    int64_t sm, slot, lane;
} TableKey;

typedef struct {
    VariableTable shown, earlier;
    TableKey shown_key, earlier_key;
} WarpVariables;

/* Fills the run's `variables` for the cycle at which it stands, and leaves it at that cycle. The
 * marks need a look at the past, which is left out if `is_hurried`. The kernel must have scopes. */
bool warp_variables_find(Replay *run, int sm, int slot, int lane, bool is_hurried,
                         ProgressHook progress);
