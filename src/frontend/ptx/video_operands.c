#include "frontend/ptx/video_operands.h"

#include "frontend/ptx/operands.h"
#include "isa/video.h"

/* The suffix that selects parts of an operand: ".b3210" selects four bytes, and ".h1" one
 * half-word. */
typedef struct {
    Span text;
    int width, count;
    uint16_t parts; /* the selector's digits, four bits each */
} VideoSelector;

/* Cuts the selector off the current word, so that the selector becomes the next token. */
static VideoSelector split_suffix(Lexer *lexer) {
    const char *end = span_end(lexer->token), *at = end;
    while (at > lexer->token.at && at[-1] >= '0' && at[-1] <= '9')
        at--;
    if (lexer->kind != TOKEN_WORD || at == end || at - lexer->token.at < 3 || at[-2] != '.' ||
        !strchr("bBhH", at[-1]))
        return (VideoSelector){0};
    VideoSelector suffix = {.text = span_between(lexer->token, at - 2, end),
                            .width = strchr("bB", at[-1]) ? 8 : 16,
                            .count = (int)(end - at),
                            .parts = 0};
    for (; at < end; at++)
        suffix.parts = (uint16_t)(suffix.parts << 4 | (*at - '0'));
    lexer->token.length -= suffix.text.length;
    return suffix;
}

static bool parts_are_below(VideoSelector suffix, int limit) {
    for (int i = 0; i < suffix.count; i++)
        if ((suffix.parts >> 4 * i & 15) >= limit)
            return false;
    return true;
}

static VideoSelector parse_suffixed(PtxParser *parser, Instruction *instruction, bool is_result,
                                    Type type) {
    VideoSelector suffix = split_suffix(&parser->lexer);
    ptx_parse_operand(parser, instruction, is_result, type);
    if (!suffix.count)
        return suffix;
    lexer_take(&parser->lexer);
    int ways = video_ways(instruction->opcode), in_word = 32 / suffix.width;
    if ((ways > 1 && in_word != ways) || suffix.count > ways ||
        (!is_result && suffix.count < ways) ||
        !parts_are_below(suffix, ways > 1 && !is_result ? 2 * in_word : in_word) ||
        (is_result && instruction->opcode == OP_vmad))
        error_raise(parser->errors, suffix.text,
                    "'%.*s' picks no parts that this operand of '%s' has", QUOTE(suffix.text),
                    opcode_name(instruction->opcode).text);
    return suffix;
}

/* Parses source 0 or 1. A source with no selector selects all of its own parts. */
static VideoSelector parse_selection(PtxParser *parser, Instruction *instruction, int source) {
    const Modifiers *modifiers = &instruction->modifiers;
    int ways = video_ways(instruction->opcode);
    VideoSelector suffix = parse_suffixed(parser, instruction, false,
                                          source ? modifiers->third_type : modifiers->second_type);
    bool counts_from_itself = ways == 1 || !suffix.count;
    if (!suffix.count)
        suffix = (VideoSelector){.width = 32 / ways, .parts = 0x3210 & first_bits(4 * ways)};
    if (counts_from_itself)
        suffix.parts += source * 32 / suffix.width * (0x1111 & first_bits(4 * ways));
    return suffix;
}

/* Only vmad can negate a register. A minus before a number belongs to the number. */
static bool accept_minus(PtxParser *parser, const Instruction *instruction) {
    Lexer *lexer = &parser->lexer;
    return instruction->opcode == OP_vmad && !instruction->modifiers.plus_one &&
           lexer->kind == '-' && lexer_peek(lexer) == TOKEN_WORD && lexer_accept(lexer, '-');
}

/* operands = result [suffix] "," ["-"] source [suffix] "," ["-"] source [suffix] ["," ["-"] source]
 */
void ptx_parse_video_operands(PtxParser *parser, Instruction *instruction) {
    Lexer *lexer = &parser->lexer;
    const Modifiers *modifiers = &instruction->modifiers;
    int ways = video_ways(instruction->opcode);
    VideoSelector result = parse_suffixed(parser, instruction, true, modifiers->type), sources[2];
    VideoControl control = {.bits = 0};
    control.result_width = (uint8_t)(result.count ? result.width : 32 / ways);
    control.result_parts = result.count ? 0 : first_bits(ways);
    for (int i = 0; i < result.count; i++)
        control.result_parts |= bit(result.parts >> 4 * i & 15);
    for (int i = 0; i < 2; i++) {
        lexer_expect(lexer, ',', "','");
        control.negates_product ^= accept_minus(parser, instruction);
        sources[i] = parse_selection(parser, instruction, i);
    }
    control.a_parts = sources[0].parts;
    control.a_width = (uint8_t)sources[0].width;
    control.b_parts = sources[1].parts;
    control.b_width = (uint8_t)sources[1].width;
    Operand third = operand_constant(U32, 0);
    if (ways > 1 || result.count || modifiers->combine || instruction->opcode == OP_vmad) {
        lexer_expect(lexer, ',', "',' and a third source");
        control.negates_addend = accept_minus(parser, instruction);
        third = ptx_parse_source(parser, modifiers->type);
    }
    if (ways == 1 && result.count && modifiers->combine)
        error_raise(parser->errors, result.text, "a result is merged or accumulated, but not both");
    *APPEND(parser->arena, instruction->sources) = third;
    *APPEND(parser->arena, instruction->sources) = operand_constant(B64, control.bits);
}
