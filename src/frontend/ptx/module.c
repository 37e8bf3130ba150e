/* Parses the top level of a module, and runs the steps that build a kernel from one of its
 * entries. */
#include "frontend/ptx/module.h"

#include "frontend/ptx/compiler_warnings.h"
#include "frontend/ptx/debug_binding.h"
#include "frontend/ptx/declarations.h"
#include "frontend/ptx/entries.h"
#include "frontend/ptx/functions.h"
#include "frontend/ptx/line_directives.h"
#include "frontend/ptx/parameter_names.h"
#include "frontend/ptx/parser.h"
#include "frontend/ptx/scopes.h"
#include "frontend/ptx/source_files.h"
#include "frontend/ptx/statements.h"
#include "isa/flow.h"

static bool defines_function(Lexer lexer) {
    for (; lexer.kind != TOKEN_END; lexer_take(&lexer))
        if (lexer.kind == TOKEN_DIRECTIVE &&
            (span_is(lexer.token, ".entry") || span_is(lexer.token, ".func") ||
             span_is(lexer.token, ".version")))
            return true;
    return false;
}

static Linkage parse_linkage(Lexer *lexer) {
    static const char *const words[] = {".visible", ".weak", ".extern", ".common", NULL};
    static const Linkage linkages[] = {LINKAGE_VISIBLE, LINKAGE_WEAK, LINKAGE_EXTERN, LINKAGE_WEAK};
    Linkage linkage = LINKAGE_NONE;
    while (names_word_index(lexer->token, words) >= 0)
        linkage = linkages[names_word_index(lexer_take(lexer), words)];
    return linkage;
}

/* Parses one directive or declaration at the top level. Returns false at the end of the text. */
static bool parse_item(PtxParser *parser) {
    enum { ENTRY, FUNCTION, SOURCE_FILE, SECTION, ADDRESS_SIZE };
    static const char *const known[] = {".entry",   ".func",         ".file",
                                        ".section", ".address_size", ".version",
                                        ".target",  ".pragma",       NULL};
    Lexer *lexer = &parser->lexer;
    while (lexer_accept(lexer, ';'))
        continue;
    Linkage linkage = parse_linkage(lexer);
    if (lexer->kind == TOKEN_END)
        return false;
    if (ptx_at_variable(parser)) {
        ptx_parse_module_variable(parser, linkage);
        return true;
    }
    Span word = lexer_expect(lexer, TOKEN_DIRECTIVE, "a directive, such as .entry");
    switch (names_choose_word(parser->errors, word, "directive", known)) {
    case ENTRY: ptx_parse_function(parser, true, linkage); break;
    case FUNCTION: ptx_parse_function(parser, false, linkage); break;
    case SOURCE_FILE: ptx_parse_file_directive(parser); break;
    case SECTION:
        lexer_take(lexer);
        lexer_take_group(lexer, '{');
        break;
    case ADDRESS_SIZE:
        if (!span_equals(lexer_take(lexer), "64"))
            error_raise(parser->errors, word, "only 64-bit addresses are supported");
        break;
    default:
        while (!lexer_at_statement_end(lexer) && lexer->kind != TOKEN_DIRECTIVE)
            parser->kernel.is_debug_build |= span_equals(lexer_take(lexer), "debug");
    }
    return true;
}

static void parse_translation_unit(PtxParser *parser, Span text, int line) {
    parser->lexer = lexer_start(parser->errors, text, line);
    parser->is_module |= defines_function(parser->lexer);
    parser->inlining_cost = 0;
    ptx_open_scope(parser, parser->linked);
    parser->current_unit = parser->unit = NEW(parser->arena, TranslationUnit, 1);
    parser->unit->scope = parser->scope;
    while (parser->is_module && parse_item(parser))
        continue;
}

const PtxModule *ptx_module_parse(ErrorContext *errors, const PtxModuleText *text) {
    PtxModule *module = NEW(errors->arena, PtxModule, 1);
    module->text = *text;
    module->source_texts = NEW(errors->arena, SourceTexts, 1);
    *module->source_texts = (SourceTexts){.arena = errors->arena, .quotable = text->quotable};
    PtxParser *parser = &module->top;
    *parser = (PtxParser){.errors = errors,
                          .arena = errors->arena,
                          .kernel = {.name = "", .heap = -1, .workspace = -1},
                          .subroutine = -1,
                          .constants = text->constants,
                          .externs = NEW(errors->arena, PtxScope, 1),
                          .linked = NEW(errors->arena, PtxScope, 1)};
    parser->linked->parent = parser->externs;
    parse_translation_unit(parser, text->text, text->line);
    for (int i = 0; i < text->linked_count; i++)
        parse_translation_unit(parser, text->linked[i], 1);
    ptx_read_debug_info(errors, module);
    return module;
}

bool ptx_module_is_short_form(const PtxModule *module) {
    return !module->top.is_module;
}

/* Returns a parser that continues from the end of the module. It has its own copy of everything
 * that parsing a kernel changes, so the module stays as it is. */
static PtxParser resume_parser(ErrorContext *errors, const PtxModule *module) {
    PtxParser parser = module->top;
    parser.errors = errors;
    parser.arena = errors->arena;
    parser.lexer = lexer_resume(errors, parser.lexer);
    parser.variables.count = parser.variables.room = 0;
    EACH (const PtxVariable, variable, module->top.variables)
        *APPEND(parser.arena, parser.variables) = *variable;
    EACH (const Symbol, symbol, module->text.variables.list)
        symbols_add(errors, &parser.kernel.symbols, *symbol, type_bytes(symbol->type));
    parser.predeclared = parser.kernel.symbols.list.count;
    ptx_open_scope(&parser, parser.scope);
    parser.inlining_cost = 0;
    parser.hidden = parser.body = parser.scope;
    return parser;
}

/* Marks each register that is read as 64 bits as wide. Its writes do not always show that,
 * because a compiler loads an s32 straight into a 64-bit register. */
static void widen_registers(Kernel *kernel) {
    EACH (const Instruction, instruction, kernel->code)
        for (int i = is_access(instruction); i < instruction->sources.count; i++)
            if (instruction->sources.items[i].kind == OPERAND_REGISTER &&
                type_bytes(instruction->sources.items[i].type) == 8)
                kernel->registers.items[instruction->sources.items[i].index].wide = true;
}

const Kernel *ptx_module_kernel(ErrorContext *errors, const PtxModule *module, Span entry) {
    PtxParser parser = resume_parser(errors, module);
    Kernel *kernel = &parser.kernel;
    if (parser.is_module)
        ptx_parse_entry(&parser, entry, module->text.place);
    else
        ptx_parse_statements(&parser, TOKEN_END);
    if (kernel->code.count == 0)
        error_raise(errors, parser.is_module ? kernel->entry : module->text.place,
                    "the kernel has no instructions");
    ptx_resolve_branches(&parser);
    ptx_check_registers(&parser);
    kernel->dynamic_shared =
        round_up(kernel->symbols.shared_bytes, MAX(kernel->dynamic_alignment, 1));
    widen_registers(kernel);
    ptx_resolve_source_lines(&parser);
    /* A student's submission does not count as library code, whatever its .loc directives claim. */
    EACH (Instruction, instruction, kernel->code)
        instruction->in_library &= !module->text.quotable || instruction->source_line >= 0;
    ptx_source_load_lines(module->source_texts, kernel, parser.files.items);
    if (module->text.compiler_log)
        ptx_find_unset_variable(kernel, module->text.compiler_log);
    ptx_find_parameter_names(kernel);
    ptx_bind_debug_info(&parser, module);
    flow_find_reconvergence_points(errors->arena, kernel);
    return memcpy(NEW(errors->arena, Kernel, 1), kernel, sizeof *kernel);
}

const Kernel *ptx_module_variable(ErrorContext *errors, const PtxModule *module, Span name,
                                  int *symbol) {
    PtxParser parser = resume_parser(errors, module);
    const char *wanted = span_string(errors->arena, name);
    EACH (PtxVariable, variable, parser.variables) {
        if (variable->is_extern || variable->space == SPACE_SHARED ||
            !span_equals(variable->name, wanted))
            continue;
        parser.scope = variable->declaring_scope;
        *symbol = ptx_variable_address(&parser, ptx_find_variable(&parser, name)).index;
        return memcpy(NEW(errors->arena, Kernel, 1), &parser.kernel, sizeof parser.kernel);
    }
    return NULL;
}

Span ptx_module_entry_at(const PtxModule *module, uint64_t address) {
    EACH (const PtxFunction, function, module->top.functions)
        if (function->is_entry && ptx_function_address(&module->top, function).value == address)
            return function->name;
    return (Span){0};
}
