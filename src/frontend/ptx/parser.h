/* What the parts of the kernel parser share. Nothing outside ptx/ includes this. */
#pragma once

#include "base/limits.h"
#include "frontend/ptx/lexer.h"
#include "frontend/ptx/module.h"

typedef struct Scope Scope;

typedef struct {
    int number, file;
} FileNumber;

/* One text of a module, as a compiler made it from one source file. */
typedef struct {
    Scope *scope; /* of the names that only it sees; around that lies the module's */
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
    bool is_register;  /* a function's parameter that is declared .reg */
    bool in_frame;     /* `offset` counts from the frame of a subroutine */
    Scope *home;       /* where the names in its initializer are looked up */
    Lexer initializer; /* its kind is TOKEN_END if there is none */
    const char *end;   /* of the initializer */
    int symbol;        /* of the kernel once it is used, else -1 */
    int parameter;     /* which of the kernel's it is, or -1 */
    uint64_t offset;   /* in the kernel's parameters, or in local memory */
} Variable;

INLINE int64_t variable_bytes(const Variable *variable) {
    return variable->length * type_bytes(variable->type);
}

typedef struct {
    Span name;
    bool is_entry;
    Lexer results, parameters, body; /* each at its opening bracket, or TOKEN_END */
    int length;                      /* of the body, in bytes */
    Lexer tuning;                    /* at its first directive, if it has any */
    const TranslationUnit *translation;
} PtxFunction;

/* The functions that are being expanded, from the innermost outwards. */
typedef struct Expansion {
    const PtxFunction *function;
    const struct Expansion *caller;
    bool is_called_by_library;
} Expansion;

struct Scope {
    Scope *parent;
    Names registers, ranges, variables, labels, tables, functions;
};

typedef struct {
    int pc;
    Span label;
    const Scope *scope;
} Jump;
typedef struct {
    int file, line; /* in the user's source; the line is 0 if there is none */
    bool in_library;
} Location;

typedef struct {
    ErrorContext *errors;
    Arena *arena;
    const Names *constants;
    Lexer lexer;
    Kernel kernel;
    TranslationUnit *translation; /* while its top level is read */
    const TranslationUnit *current;
    Scope *externs, *linked; /* around every text's scope, in this order */
    Scope *hidden, *scope, *body;
    const Expansion *expansion;
    LIST(Variable) variables;
    LIST(PtxFunction) functions;
    LIST(Lexer) tables; /* of .branchtargets */
    LIST(Jump) jumps;
    LIST(Span) files; /* of the user's sources */
    LIST(Location) locations;
    Location location;
    Names positions; /* of the .loc directives, each with an index into `position_locations` */
    LIST(Location) position_locations;
    Span label;        /* that the next instruction carries */
    int predeclared;   /* the symbols that came before the text */
    int last_label;    /* the instruction at which the latest label stands */
    int64_t local_top; /* of the stack of local data */
    int subroutine;    /* whose body is being read, or -1 */
    bool *has_pointer; /* for each function, whether its address is taken; null until needed */
    int64_t work;      /* bounds what inlining may cost */
    int nesting, repeating, subroutine_calls;
    bool is_module;
} Parser;

struct PtxModule {
    PtxModuleText text;
    Parser top; /* as it stands after the last item */
};

/* Function number i has the address FUNCTION_BASE + i * FUNCTION_STEP, where no data lies. */
enum { FUNCTION_BASE = 1 << 20, FUNCTION_STEP = 16 };

/* An instruction's target until the function or the kernel that it leaves is complete. */
enum { TARGET_RETURN = -1, TARGET_EXIT = -2, TARGET_LABEL = -3 };

/* mnemonics.c */
Opcode parse_mnemonic(ErrorContext *errors, Span word, Modifiers *modifiers);

/* form_rules.c */
int types_given(const Modifiers *modifiers);
void check_types(ErrorContext *errors, Span word, Opcode opcode, const Modifiers *modifiers);
bool modifiers_go_together(Opcode opcode, const Modifiers *modifiers);

/* scopes.c */
void open_scope(Parser *parser, Scope *parent);
void declare_name(Parser *parser, Names *names, Span name, int64_t value);
/* Looks in one of each scope's tables, from the innermost outwards. */
#define FIND_IN_SCOPES(scope, table, name) find_in_scopes(scope, offsetof(Scope, table), name)
const Name *find_in_scopes(const Scope *scope, size_t table, Span name);
/* Declares a name at the top of a text, in the table of each scope that its linkage reaches. */
#define LINK_NAME(parser, table, name, value, linkage)                                             \
    link_name(parser, offsetof(Scope, table), name, value, linkage)
void link_name(Parser *parser, size_t table, Span name, int64_t value, Linkage linkage);
void declare_registers(Parser *parser);
/* -1 unless the name is a register that is already known. */
int find_register(Parser *parser, Span name);
int use_register(Parser *parser, Span name);
int hidden_register(Parser *parser, const char *name);
/* A new one each time. */
int temporary_register(Parser *parser, const char *name);
/* 2 or 4 if the name is a vector register, else 0. */
int vector_width(const Parser *parser, Span name);
int vector_component(Parser *parser, Span name, int component);
SpecialRegister special_named(Span name);
void refuse_taken_name(Parser *parser, Span name, const char *use);
void check_registers(Parser *parser);

/* variables.c */
bool at_variable(const Parser *parser);
Variable parse_variable(Parser *parser, Lexer *lexer);
void declare_variable(Parser *parser, Variable variable);
void place_local(Parser *parser, Variable *variable);
void parse_variables(Parser *parser);
void parse_module_variable(Parser *parser, Linkage linkage);
Variable *find_variable(Parser *parser, Span name);
Operand variable_address(Parser *parser, Variable *variable);
int hidden_symbol(Parser *parser, const char *name, StateSpace space, int64_t bytes);

/* initializers.c */
void initialize(Parser *parser, const Variable *variable);

/* operands.c */
Operand constant(Type type, uint64_t value);
Operand symbol_address(int symbol);
Operand register_operand(int index, Type type);
uint64_t parse_constant(Parser *parser, Span text, Type type);
int64_t parse_integer(Parser *parser, Lexer *lexer, const char *what, int64_t low, int64_t high);
Operand parse_source(Parser *parser, Type type);
Operand parse_result(Parser *parser, Type type);
Operand written_register(Parser *parser, int index, Type type);
void add_operand(Parser *parser, Instruction *instruction, bool is_result, Type type);
/* So many in braces, or a vector register. */
void parse_list(Parser *parser, Instruction *instruction, bool is_result, Type type, int count);
void parse_address(Parser *parser, Instruction *instruction);

/* instruction.c */
void parse_instruction(Parser *parser);

/* emit.c */
void set_opcode(Instruction *instruction, Opcode opcode);
/* The first for an instruction whose text ends where the lexer stands. */
void emit(Parser *parser, const Instruction *instruction);
void add_instruction(Parser *parser, Instruction instruction);
/* A further instruction that the text of `site` stands for, under the same guard. */
Instruction helper_of(const Instruction *site, Opcode opcode, Type type);

/* Each in a file of its own: the instructions whose operands fit no row of the table. */
void parse_video_operands(Parser *parser, Instruction *instruction);
void parse_matrix_operands(Parser *parser, Instruction *instruction);
void parse_texture_operands(Parser *parser, Instruction *fetch);
void parse_copy_operands(Parser *parser, Instruction *copy);
/* Returns the instruction that tells the mbarrier of the copy, or one with no effects. */
Instruction parse_bulk_copy_operands(Parser *parser, Instruction *copy);
void await_copy_groups(Parser *parser, Instruction *instruction);

/* statements.c */
void parse_statements(Parser *parser, char until);
void enter_nesting(Parser *parser, Span where);
void resolve_jumps(Parser *parser);

/* functions.c */
void parse_function(Parser *parser, bool is_entry, Linkage linkage);
/* Null if there is none of that name; one that is only declared has no body. */
const PtxFunction *find_function(const Parser *parser, Span name);
Operand function_address(const Parser *parser, const PtxFunction *function);
void skip_tuning(Lexer *lexer);
bool next_in_list(Lexer *list);
/* In the scope of its parameters. Its returns are left as TARGET_RETURN. */
void parse_body(Parser *parser, const PtxFunction *function);
void resolve_returns(Parser *parser, int first, int target);

/* entries.c */
void parse_entry(Parser *parser, Span name, Span place);

/* calls.c. A function's parameters, or what a call gives for them: arguments, then results. */
typedef struct {
    LIST(Variable) all;
    int arguments;
} Slots;
Slots parse_formals(Parser *parser, const PtxFunction *function);
bool slots_match(const Slots *formals, const Slots *actuals);
/* Around a body. The formals' offsets say where their values lie. */
void enter_formals(Parser *parser, const Instruction *site, const Slots *formals);
void leave_formals(Parser *parser, const Instruction *site, const Slots *formals);
void parse_call(Parser *parser, Instruction *site);

/* subroutines.c */
bool is_subroutine(const Parser *parser, const PtxFunction *function);
void add_subroutine(Parser *parser, const PtxFunction *function);
/* Those that a call through a pointer may reach. */
void add_possible_callees(Parser *parser, const Slots *actuals);
void call_subroutine(Parser *parser, Instruction call, Operand address, const Slots *actuals);
Operand frame_register(Parser *parser);
/* After the kernel's own code. */
void parse_subroutines(Parser *parser, const PtxFunction *entry);

/* signature.c */
void read_mangled_types(Kernel *kernel);
void trace_pointers(Parser *parser);
void trace_symbols(Parser *parser);

/* origins.c */
void parse_file_directive(Parser *parser);
void parse_location(Parser *parser);
int current_origin(Parser *parser);
void load_origins(Parser *parser);

/* labels.c */
void label_parameters(Kernel *kernel);
