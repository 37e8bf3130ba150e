/* The variables that are in scope in a warp, with each lane's value. A structure or a small array
 * has a row for each number in it. */
#pragma once

#include "simt/inspect/thread_frames.h"

enum { MAX_TABLE_FRAMES = 16, MAX_TABLE_ROWS = 128, MAX_ROW_NAME = 48 };

typedef struct {
    char name[MAX_ROW_NAME]; /* as in "body.position[2]" */
    const ScopedVariable *variable;
    int frame;
    /* Where it lies in the variable. Its type is no number if the row stands for a large array, for
     * shared memory, or for the members that have no room. */
    DebugMember part;
    bool is_shared;
    Bitmask known, changed; /* the lanes that have a value, and those in which it is new */
    uint64_t values[MAX_LANES];
} VariableRow;

/* The variables of a thread and of its callers that have an address in its own memory. */
typedef struct {
    struct {
        const ScopedVariable *variable;
        uint64_t address;
    } items[MAX_TABLE_ROWS];
    int count;
} OwnVariables;

typedef struct {
    SourceFrame frames[MAX_TABLE_FRAMES]; /* the innermost first */
    int frame_count, depth;               /* `depth` also counts the frames that have no room */
    VariableRow rows[MAX_TABLE_ROWS];
    int row_count;
    Bitmask lanes;    /* that stand at the same instruction as the lane that the table is for */
    OwnVariables own; /* of that lane */
} VariableTable;

/* Fills in the frames and variables of one lane, and the values of these in all lanes. A lane that
 * has ended gives way to one that has not. */
void variable_table_fill(VariableTable *table, const Warp *warp, int lane);
/* Marks the values that differ from those of an earlier table of the same warp. */
void variable_table_mark_changes(VariableTable *table, const VariableTable *earlier);

/* A number as its type says: "-3", "0.5", "true", "GREEN", or "&tile[3][7]" for a pointer. A float
 * loses digits until it fits the width. */
Phrase variable_value_text(const Launch *launch, const Memory *memory, const OwnVariables *own,
                           const DebugType *type, uint64_t bits, int width);
/* Whether the variable's name stands on the instruction's line of source. */
bool variable_is_named_at(const Kernel *kernel, int pc, const ScopedVariable *variable);
/* A thread's variables in a few words, as in "i = 1000, n = 1000". Those that the instruction's
 * line names come first. Empty if the kernel has none. */
Phrase variable_summary(const Warp *warp, int lane, int pc);
