/* The scopes and variables of a kernel that was built with -G, in terms of its own instructions and
 * registers. A function that is inlined twice has its scopes twice. The functions of NVIDIA's
 * headers have none, so their code belongs to the scope that calls them. */
#pragma once

#include "debug/debug_info.h"
#include "isa/kernel.h"

typedef enum {
    LOCATION_NONE,        /* the variable has no value here */
    LOCATION_REGISTER,    /* register `index` holds the value */
    LOCATION_CONSTANT,    /* the value is `number` */
    LOCATION_ADDRESS,     /* the value lies at the generic address `number` */
    LOCATION_AT_REGISTER, /* it lies at the address in register `index`, plus `number` */
    LOCATION_AT_SYMBOL    /* it lies at the address of symbol `index`, plus `number` */
} LocationKind;

/* Where a variable is before each instruction from `first` up to `end`. */
typedef struct {
    LocationKind kind;
    int first, end;
    int index;
    uint64_t number;
} VariableLocation;

typedef struct {
    const DebugVariable *declared;
    LIST(VariableLocation) locations;
} ScopedVariable;

typedef struct Scope {
    const struct Scope *parent; /* null for the kernel, and for a subroutine */
    const char *function;       /* null for a block in braces */
    int call_line;              /* of a function that has a parent */
    LIST(ScopedVariable) variables;
} Scope;

typedef struct KernelScopes {
    const Scope **of_pc; /* the innermost scope of each instruction, or null */
    Scope globals;       /* the variables outside functions that the kernel uses */
    int frame_register;  /* the frame pointer of subroutines, or -1 */
    const char *problem; /* why there are no scopes, or null */
} KernelScopes;

/* One function's part in what a thread is doing. */
typedef struct {
    const Scope *scope; /* the innermost that is open in the function; null if there is no frame */
    int pc;
    int line; /* in this function, which for a caller is the line of the call */
} SourceFrame;

/* The frame of the function that the instruction belongs to. */
SourceFrame source_frame_at(const Kernel *kernel, int pc);
/* The frame of the function into which the frame's function is inlined. */
SourceFrame source_frame_caller(SourceFrame frame);
/* The outermost scope of the frame's function. */
const Scope *source_frame_function(SourceFrame frame);

enum { MAX_FRAME_VARIABLES = 256 };
/* Lists the function's variables that its source can name at that point, in the order of their
 * declarations. Returns their number. */
int source_frame_variables(SourceFrame frame, const ScopedVariable *list[MAX_FRAME_VARIABLES]);
VariableLocation variable_location(const ScopedVariable *variable, int pc);
