/* What a compiler says about the source of a PTX module: its types, its scopes, and where its
 * variables lie. All places are names in the PTX, so the information holds for any kernel that is
 * built from the module. debug/scopes.h has the same places in terms of one kernel. */
#pragma once

#include "base/int_map.h"
#include "isa/types.h"

typedef enum {
    DEBUG_OPAQUE, /* void, a function, or a type that we cannot look into */
    DEBUG_SCALAR, /* a number, a bool or an enumeration */
    DEBUG_POINTER,
    DEBUG_REFERENCE,
    DEBUG_ARRAY,
    DEBUG_STRUCT /* or a class or a union */
} DebugKind;

typedef struct DebugType DebugType;

typedef struct {
    const char *name; /* empty for a base class or an anonymous union */
    const DebugType *type;
    int64_t offset;
    int first_bit, bits; /* of a bit field; `bits` is 0 for any other member */
} DebugMember;

typedef struct {
    const char *name;
    int64_t value;
} Enumerator;

/* Typedefs, const and volatile are left out. No type holds itself, except through a pointer. */
struct DebugType {
    DebugKind kind;
    const char *name; /* empty for a pointer, a reference or an array */
    int64_t bytes;
    Type scalar;             /* PRED for a bool, and U64 for a pointer or a reference */
    const DebugType *target; /* what a pointer points at, or an array's element */
    int64_t length;          /* of an array, or 0 if it is not known */
    LIST(DebugMember) members;
    LIST(Enumerator) enumerators;
    int depth, parts; /* how deep its members nest and how many there are, for the limits */
};

typedef enum {
    DEBUG_PLACE_REGISTER,    /* the register `name` holds the value */
    DEBUG_PLACE_MEMORY,      /* the value lies at the PTX variable `name`, plus `number` */
    DEBUG_PLACE_AT_REGISTER, /* the value lies at the address in the register `name`, plus `number`
                              */
    DEBUG_PLACE_CONSTANT     /* the value is `number` */
} DebugPlaceKind;

/* The code from one label up to another. Both are empty for all the code of the scope around it. */
typedef struct {
    Span begin, end;
} LabelRange;

typedef struct {
    DebugPlaceKind kind;
    Span name;
    int64_t number;
    LabelRange range;
} DebugPlace;

typedef struct {
    const char *name;
    const DebugType *type;
    int line; /* of its declaration */
    bool is_parameter;
    LIST(DebugPlace) places;
} DebugVariable;

/* A function, a call that the compiler has inlined, or a block in braces. */
typedef struct DebugScope {
    const char *function; /* its name in the source, or null for a block */
    int file;             /* the number of the function's .file directive */
    int call_line;        /* of an inlined call */
    LabelRange range;
    LIST(DebugVariable) variables;
    LIST(struct DebugScope *) children;
} DebugScope;

typedef struct {
    Span text;                      /* the text form, which debug/text_form.h describes */
    LIST(DebugVariable) globals;    /* declared outside any function */
    IntMap functions, symbol_types; /* from a debug_name_key to a DebugScope, and to a DebugType */
} DebugInfo;

/* Gives the debug information of a module. For an optimized module that takes a second build, so
 * it is made only when someone asks. */
typedef struct DebugSource {
    const DebugInfo *info; /* if it has been at hand from the start; or null */
    /* May be null, may return null, and may be called by several threads at once. */
    const DebugInfo *(*load)(void *context);
    void *context;
} DebugSource;

/* Null if there is no information. `source` may be null. */
const DebugInfo *debug_source_info(const DebugSource *source);

/* The key under which a name of the PTX is found. nvcc puts hashes into the names of static and
 * anonymous things, and these differ from build to build. The key leaves them out. */
uint64_t debug_name_key(Span name);
/* These take a name of the PTX, and return null if it is unknown or if `info` is null. */
const DebugScope *debug_function_named(const DebugInfo *info, Span name);
const DebugType *debug_symbol_type(const DebugInfo *info, Span name);
/* Null if the function has fewer parameters, or is null. */
const DebugVariable *debug_parameter(const DebugScope *function, int index);
