/* The state that all files of the PTX parser share. No file outside this folder includes it.
 *
 * The parser works in two passes. The first reads a module's top level, and only notes where each
 * function's body and each variable's initializer lies. The second builds one kernel: it starts
 * from a copy of the first pass's state, parses the kernel's body, and inlines the calls. */
#pragma once

#include "base/limits.h"
#include "frontend/ptx/lexer.h"
#include "frontend/ptx/module.h"
#include "frontend/ptx/source_files.h"

typedef struct PtxScope PtxScope;

/* Maps the `number` of a .file directive to an index into PtxParser.files. */
typedef struct {
    int number, file;
} FileNumber;

/* One text of a module, as a compiler made it from one source file. */
typedef struct {
    PtxScope *scope; /* for its private names; the parent is the module's scope */
    LIST(FileNumber) file_numbers;
} TranslationUnit;

/* Which translation units see a name that is declared at the top level. */
typedef enum { LINKAGE_NONE, LINKAGE_VISIBLE, LINKAGE_WEAK, LINKAGE_EXTERN } Linkage;

/* A declaration of memory: a module's variable, a local array, or a parameter. */
typedef struct {
    Span name;
    StateSpace space;
    Type type;
    int64_t length, alignment;
    bool is_extern, is_aggregate;
    bool is_register;          /* a function's parameter that is declared .reg */
    bool in_frame;             /* `offset` counts from the frame of a subroutine */
    PtxScope *declaring_scope; /* where the names in its initializer are looked up */
    Lexer initializer;         /* its kind is TOKEN_END if there is none */
    const char *initializer_end;
    int symbol;      /* its symbol in the kernel once it is used, else -1 */
    int parameter;   /* its index among the kernel's parameters, or -1 */
    uint64_t offset; /* in the kernel's parameters, or in local memory */
} PtxVariable;

INLINE int64_t variable_bytes(const PtxVariable *variable) {
    return variable->length * type_bytes(variable->type);
}

typedef struct {
    Span name;
    bool is_entry;
    Lexer results, parameters, body; /* each at its opening bracket, or TOKEN_END */
    int length;                      /* of the body, in bytes */
    Lexer tuning;                    /* at its first tuning directive, such as .maxntid */
    const TranslationUnit *unit;
} PtxFunction;

/* One copy of a function's body in a kernel that was built with -G. */
typedef struct {
    const PtxFunction *function;
    PtxScope *scope;
    Names labels;   /* of all its scopes */
    int first, end; /* its instructions */
} ParsedBody;

/* A stack of the functions that are being inlined, linked from the innermost outwards. */
typedef struct InlineFrame {
    const PtxFunction *function;
    const struct InlineFrame *caller;
    bool is_called_by_library;
    ParsedBody *body; /* null unless the kernel was built with -G */
} InlineFrame;

struct PtxScope {
    PtxScope *parent;
    /* `ranges` holds declarations such as %r<10>, and `branch_tables` those of .branchtargets. */
    Names registers, ranges, variables, labels, branch_tables, functions;
};

/* A branch whose label is looked up once the whole kernel is parsed. */
typedef struct {
    int pc;
    Span label;
    const PtxScope *scope;
} PendingBranch;

typedef struct {
    int file, line; /* in the user's source; the line is 0 if there is none */
    bool in_library;
    bool is_guess; /* its .loc has the line 0, which says that the code belongs to no one line */
} UserLocation;

typedef struct {
    ErrorContext *errors;
    Arena *arena;
    const Names *constants; /* the named numbers that expressions may use */
    Lexer lexer;
    Kernel kernel;                       /* the kernel being built */
    TranslationUnit *unit;               /* the unit whose top level is being read */
    const TranslationUnit *current_unit; /* the unit whose code is being read */
    PtxScope *externs, *linked;          /* around every unit's scope; `externs` is outermost */
    PtxScope *hidden;                    /* holds implicit registers, such as the carry flag */
    PtxScope *scope;                     /* the innermost scope */
    PtxScope *body; /* the current function's scope, which gets undeclared registers */
    const InlineFrame *inline_frame;
    LIST(ParsedBody *) bodies; /* in the order in which they start */
    LIST(PtxVariable) variables;
    LIST(PtxFunction) functions;
    LIST(Lexer) branch_tables; /* each at the first label of a .branchtargets */
    LIST(PendingBranch) branches;
    LIST(Span) files;             /* the paths of the user's source files */
    LIST(UserLocation) locations; /* one for each instruction that has a source line */
    UserLocation location;        /* from the latest .loc */
    Names positions; /* maps the position of a .loc to an index into `position_locations` */
    LIST(UserLocation) position_locations;
    Span label;            /* the label that the next instruction gets */
    int predeclared;       /* how many symbols were declared before the PTX was read */
    int last_label;        /* the instruction at which the latest label stands */
    int64_t local_top;     /* the first free offset in local memory */
    int subroutine;        /* the subroutine whose body is being read, or -1 */
    bool *address_taken;   /* for each function; null until an indirect call needs it */
    int64_t inlining_cost; /* so far, roughly in bytes; it has a limit */
    int nesting, repeat_depth, subroutine_calls;
    bool is_module; /* false for the short form, which module.h describes */
} PtxParser;

struct PtxModule {
    PtxModuleText text;
    SourceTexts *source_texts;
    const char *debug_problem; /* why its DWARF cannot be read, or null */
    PtxParser top;             /* the parser after the module's top level */
};

/* Function number i has the address FUNCTION_BASE + i * FUNCTION_STEP, where no data lies. */
enum { FUNCTION_BASE = 1 << 20, FUNCTION_STEP = 16 };

/* Placeholders for a branch's target, until the function or the kernel is complete. */
enum { TARGET_RETURN = -1, TARGET_EXIT = -2, TARGET_LABEL = -3 };
