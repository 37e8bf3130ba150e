/* What the parts of the kernel parser share. Nothing outside ptx/ includes this. */
#pragma once

#include "base/limits.h"
#include "frontend/ptx/lexer.h"
#include "frontend/ptx/module.h"

typedef struct PtxScope PtxScope;

typedef struct {
    int number, file;
} FileNumber;

/* One text of a module, as a compiler made it from one source file. */
typedef struct {
    PtxScope *scope; /* of the names that only it sees; around that lies the module's */
    LIST(FileNumber) file_numbers;
} TranslationUnit;

/* Who sees a name that is declared at the top of a text. */
typedef enum { LINKAGE_NONE, LINKAGE_VISIBLE, LINKAGE_WEAK, LINKAGE_EXTERN } Linkage;

/* A name in memory: a module's variable, a local array, or a parameter. */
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
    const char *end;           /* of the initializer */
    int symbol;                /* of the kernel once it is used, else -1 */
    int parameter;             /* which of the kernel's it is, or -1 */
    uint64_t offset;           /* in the kernel's parameters, or in local memory */
} PtxVariable;

INLINE int64_t variable_bytes(const PtxVariable *variable) {
    return variable->length * type_bytes(variable->type);
}

typedef struct {
    Span name;
    bool is_entry;
    Lexer results, parameters, body; /* each at its opening bracket, or TOKEN_END */
    int length;                      /* of the body, in bytes */
    Lexer tuning;                    /* at its first directive, if it has any */
    const TranslationUnit *unit;
} PtxFunction;

/* The functions that are being expanded, from the innermost outwards. */
typedef struct InlineFrame {
    const PtxFunction *function;
    const struct InlineFrame *caller;
    bool is_called_by_library;
} InlineFrame;

struct PtxScope {
    PtxScope *parent;
    Names registers, ranges, variables, labels, branch_tables, functions;
};

typedef struct {
    int pc;
    Span label;
    const PtxScope *scope;
} PendingBranch;
typedef struct {
    int file, line; /* in the user's source; the line is 0 if there is none */
    bool in_library;
} UserLocation;

typedef struct {
    ErrorContext *errors;
    Arena *arena;
    const Names *constants;
    Lexer lexer;
    Kernel kernel;
    TranslationUnit *unit; /* while its top level is read */
    const TranslationUnit *current_unit;
    PtxScope *externs, *linked; /* around every text's scope, in this order */
    PtxScope *hidden, *scope, *body;
    const InlineFrame *inline_frame;
    LIST(PtxVariable) variables;
    LIST(PtxFunction) functions;
    LIST(Lexer) branch_tables; /* of .branchtargets */
    LIST(PendingBranch) branches;
    LIST(Span) files; /* of the user's sources */
    LIST(UserLocation) locations;
    UserLocation location;
    Names positions; /* of the .loc directives, each with an index into `position_locations` */
    LIST(UserLocation) position_locations;
    Span label;          /* that the next instruction carries */
    int predeclared;     /* the symbols that came before the text */
    int last_label;      /* the instruction at which the latest label stands */
    int64_t local_top;   /* of the stack of local data */
    int subroutine;      /* whose body is being read, or -1 */
    bool *address_taken; /* for each function, whether its address is taken; null until needed */
    int64_t work;        /* bounds what inlining may cost */
    int nesting, repeat_depth, subroutine_calls;
    bool is_module;
} PtxParser;

struct PtxModule {
    PtxModuleText text;
    PtxParser top; /* as it stands after the last item */
};

/* Function number i has the address FUNCTION_BASE + i * FUNCTION_STEP, where no data lies. */
enum { FUNCTION_BASE = 1 << 20, FUNCTION_STEP = 16 };

/* An instruction's target until the function or the kernel that it leaves is complete. */
enum { TARGET_RETURN = -1, TARGET_EXIT = -2, TARGET_LABEL = -3 };

/* mnemonics.c */
Opcode ptx_parse_mnemonic(ErrorContext *errors, Span word, Modifiers *modifiers);

/* form_rules.c */
int ptx_count_types(const Modifiers *modifiers);
void ptx_check_types(ErrorContext *errors, Span word, Opcode opcode, const Modifiers *modifiers);
bool ptx_modifiers_are_compatible(Opcode opcode, const Modifiers *modifiers);

/* scopes.c */
void ptx_open_scope(PtxParser *parser, PtxScope *parent);
void ptx_declare_name(PtxParser *parser, Names *names, Span name, int64_t value);
/* Looks in one of each scope's tables, from the innermost outwards. */
#define PTX_FIND_IN_SCOPES(scope, table, name)                                                     \
    ptx_find_in_scopes(scope, offsetof(PtxScope, table), name)
const Name *ptx_find_in_scopes(const PtxScope *scope, size_t table, Span name);
/* Declares a name at the top of a text, in the table of each scope that its linkage reaches. */
#define PTX_LINK_NAME(parser, table, name, value, linkage)                                         \
    ptx_link_name(parser, offsetof(PtxScope, table), name, value, linkage)
void ptx_link_name(PtxParser *parser, size_t table, Span name, int64_t value, Linkage linkage);
void ptx_declare_registers(PtxParser *parser);
/* -1 unless the name is a register that is already known. */
int ptx_find_register(PtxParser *parser, Span name);
int ptx_use_register(PtxParser *parser, Span name);
int ptx_hidden_register(PtxParser *parser, const char *name);
/* A new one each time. */
int ptx_temporary_register(PtxParser *parser, const char *name);
/* 2 or 4 if the name is a vector register, else 0. */
int ptx_vector_width(const PtxParser *parser, Span name);
int ptx_vector_component(PtxParser *parser, Span name, int component);
SpecialRegister ptx_special_register_named(Span name);
void ptx_reject_name_in_use(PtxParser *parser, Span name, const char *use);
void ptx_check_registers(PtxParser *parser);

/* variables.c */
bool ptx_at_variable(const PtxParser *parser);
PtxVariable ptx_parse_variable(PtxParser *parser, Lexer *lexer);
void ptx_declare_variable(PtxParser *parser, PtxVariable variable);
void ptx_allocate_local(PtxParser *parser, PtxVariable *variable);
void ptx_parse_body_variable(PtxParser *parser);
void ptx_parse_module_variable(PtxParser *parser, Linkage linkage);
PtxVariable *ptx_find_variable(PtxParser *parser, Span name);
Operand ptx_variable_address(PtxParser *parser, PtxVariable *variable);
int ptx_hidden_symbol(PtxParser *parser, const char *name, StateSpace space, int64_t bytes);

/* initializers.c */
void ptx_initialize_variable(PtxParser *parser, const PtxVariable *variable);

/* operands.c */
Operand operand_constant(Type type, uint64_t value);
Operand ptx_symbol_address(int symbol);
Operand ptx_register_operand(int index, Type type);
uint64_t ptx_parse_constant(PtxParser *parser, Span text, Type type);
int64_t ptx_parse_integer(PtxParser *parser, Lexer *lexer, const char *what, int64_t low,
                          int64_t high);
Operand ptx_parse_source(PtxParser *parser, Type type);
Operand ptx_parse_result(PtxParser *parser, Type type);
Operand ptx_result_operand(PtxParser *parser, int index, Type type);
void ptx_parse_operand(PtxParser *parser, Instruction *instruction, bool is_result, Type type);
/* So many in braces, or a vector register. */
void ptx_parse_operand_list(PtxParser *parser, Instruction *instruction, bool is_result, Type type,
                            int count);
void ptx_parse_address(PtxParser *parser, Instruction *instruction);

/* instruction.c */
void ptx_parse_instruction(PtxParser *parser);

/* emit.c */
void instruction_set_opcode(Instruction *instruction, Opcode opcode);
/* The first for an instruction whose text ends where the lexer stands. */
void ptx_emit(PtxParser *parser, const Instruction *instruction);
void ptx_append_instruction(PtxParser *parser, Instruction instruction);
/* A further instruction that the text of `site` stands for, under the same guard. */
Instruction ptx_implied_instruction(const Instruction *site, Opcode opcode, Type type);

/* Each in a file of its own: the instructions whose operands fit no row of the table. */
void ptx_parse_video_operands(PtxParser *parser, Instruction *instruction);
void ptx_parse_matrix_operands(PtxParser *parser, Instruction *instruction);
void ptx_parse_texture_operands(PtxParser *parser, Instruction *fetch);
void ptx_parse_async_copy_operands(PtxParser *parser, Instruction *copy);
/* Returns the instruction that tells the mbarrier of the copy, or one with no effects. */
Instruction ptx_parse_bulk_copy_operands(PtxParser *parser, Instruction *copy);
void ptx_await_copy_groups(PtxParser *parser, Instruction *instruction);

/* statements.c */
void ptx_parse_statements(PtxParser *parser, char until);
void ptx_enter_nesting(PtxParser *parser, Span where);
void ptx_resolve_branches(PtxParser *parser);

/* functions.c */
void ptx_parse_function(PtxParser *parser, bool is_entry, Linkage linkage);
/* Null if there is none of that name; one that is only declared has no body. */
const PtxFunction *ptx_find_function(const PtxParser *parser, Span name);
Operand ptx_function_address(const PtxParser *parser, const PtxFunction *function);
void ptx_skip_tuning_directive(Lexer *lexer);
bool ptx_next_in_list(Lexer *list);
/* In the scope of its parameters. Its returns are left as TARGET_RETURN. */
void ptx_parse_body(PtxParser *parser, const PtxFunction *function);
void ptx_resolve_returns(PtxParser *parser, int first, int target);

/* entries.c */
void ptx_parse_entry(PtxParser *parser, Span name, Span place);

/* calls.c. A function's parameters, or what a call gives for them: arguments, then results. */
typedef struct {
    LIST(PtxVariable) all;
    int arguments;
} CallParameters;
CallParameters ptx_parse_formals(PtxParser *parser, const PtxFunction *function);
bool ptx_call_matches(const CallParameters *formals, const CallParameters *actuals);
/* Around a body. The formals' offsets say where their values lie. */
void ptx_bind_formals(PtxParser *parser, const Instruction *site, const CallParameters *formals);
void ptx_store_register_results(PtxParser *parser, const Instruction *site,
                                const CallParameters *formals);
void ptx_parse_call(PtxParser *parser, Instruction *site);

/* subroutines.c */
bool ptx_is_subroutine(const PtxParser *parser, const PtxFunction *function);
void ptx_add_subroutine(PtxParser *parser, const PtxFunction *function);
/* Those that a call through a pointer may reach. */
void ptx_add_possible_callees(PtxParser *parser, const CallParameters *actuals);
void ptx_call_subroutine(PtxParser *parser, Instruction call, Operand address,
                         const CallParameters *actuals);
Operand ptx_frame_register(PtxParser *parser);
/* After the kernel's own code. */
void ptx_parse_subroutines(PtxParser *parser, const PtxFunction *entry);

/* signature.c */
void ptx_read_mangled_types(Kernel *kernel);
void ptx_infer_parameter_types(PtxParser *parser);
void ptx_infer_symbol_types(PtxParser *parser);

/* origins.c */
void ptx_parse_file_directive(PtxParser *parser);
void ptx_parse_loc_directive(PtxParser *parser);
int ptx_current_source_line(PtxParser *parser);
void ptx_resolve_source_lines(PtxParser *parser);

/* labels.c */
void ptx_find_parameter_names(Kernel *kernel);
