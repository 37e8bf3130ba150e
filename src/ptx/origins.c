/* The CUDA source lines that .file and .loc tie instructions to. */
#include "base/files.h"
#include "ptx/parser.h"
#include "ptx/source_files.h"

#include <stdlib.h>

enum { MAX_SOURCE_FILES = 1024 };

static int parse_number(Parser *parser) {
    return (int)parse_constant(parser, lexer_expect(&parser->lexer, TOKEN_NUMBER, "a number"), S32);
}

/* The path gets a text of its own, but stays relative to the module that it stands in. */
static Span parse_path(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Span token = lexer->token;
    /* The lexer knows no escapes, and so ends a string at a quotation mark in a file's name. */
    const char *end = token.at + 1;
    while (lexer->kind == TOKEN_STRING && end < lexer->end && *end != '"' && *end != '\n')
        end += *end == '\\' && end + 1 < lexer->end && end[1] != '\n' ? 2 : 1;
    if (end < lexer->end && end >= span_end(token) && *end == '"')
        lexer->token = span_between(token, token.at, end + 1);
    lexer_expect(lexer, TOKEN_STRING, "a file name");
    Source *source = NEW(parser->arena, Source, 1);
    *source = token.source ? *token.source : (Source){.name = ""};
    source->text = path_unescape(parser->arena, span_between(token, token.at + 1, end));
    return span_of(source);
}

/* file = ".file" number [folder] path ["," timestamp "," size]
 *
 * A file of the toolkit gets no number, so its lines are charged to the user's line that called
 * them. */
void parse_file_directive(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    int number = parse_number(parser);
    Span path = parse_path(parser);
    if (lexer->kind == TOKEN_STRING)
        path = parse_path(parser);
    while (!lexer_at_statement_end(lexer))
        lexer_take(lexer);
    int file = 0;
    while (file < parser->files.count && !span_equals(parser->files.items[file], path.at))
        file++;
    if (file == MAX_SOURCE_FILES || parser->translation->file_numbers.count == MAX_SOURCE_FILES ||
        source_file_is_library(parser->arena, path.at))
        return;
    if (file == parser->files.count)
        *APPEND(parser->arena, parser->files) = path;
    *APPEND(parser->arena, parser->translation->file_numbers) = (FileNumber){number, file};
}

/* Returns whether the position is one in the user's own files. */
static bool parse_position(Parser *parser) {
    int number = parse_number(parser), line = parse_number(parser);
    parse_number(parser);
    EACH (const FileNumber, known, parser->current->file_numbers) {
        if (known->number == number && line > 0) {
            parser->location = (Location){known->file, line};
            return true;
        }
    }
    return false;
}

/* location = ".loc" position ["," "function_name" label "," "inlined_at" position] */
void parse_location(Parser *parser) {
    bool found = parse_position(parser);
    while (!lexer_at_statement_end(&parser->lexer))
        if (span_equals(lexer_take(&parser->lexer), "inlined_at") && !found)
            found = parse_position(parser);
}

/* Until load_origins, an instruction's origin is an index into `locations`. */
int current_origin(Parser *parser) {
    if (parser->location.line == 0)
        return -1;
    *APPEND(parser->arena, parser->locations) = parser->location;
    return parser->locations.count - 1;
}

static int compare_locations(const void *left, const void *right) {
    const Location *a = left, *b = right;
    return a->file != b->file ? a->file - b->file : a->line - b->line;
}

/* The origins get whole paths and no text; source_files_quote completes them. */
void load_origins(Parser *parser) {
    if (parser->locations.count == 0)
        return;
    Kernel *kernel = &parser->kernel;
    Location *sorted = NEW(parser->arena, Location, parser->locations.count);
    memcpy(sorted, parser->locations.items, parser->locations.count * sizeof *sorted);
    qsort(sorted, parser->locations.count, sizeof *sorted, compare_locations);
    int count = 0;
    for (int i = 0; i < parser->locations.count; i++) {
        Location location = sorted[i];
        if (count > 0 && compare_locations(&location, &sorted[count - 1]) == 0)
            continue;
        *APPEND(parser->arena, kernel->origins) =
            (Origin){.file = parser->files.items[location.file].at,
                     .line = location.line,
                     .text = span_literal("")};
        sorted[count++] = location;
    }
    for (int pc = 0; pc < kernel->code.count; pc++) {
        int *origin = &kernel->code.items[pc].origin;
        if (*origin >= 0)
            *origin = (int)((Location *)bsearch(&parser->locations.items[*origin], sorted, count,
                                                sizeof *sorted, compare_locations) -
                            sorted);
    }
}
