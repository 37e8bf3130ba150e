#include "advice/arithmetic_flaws.h"

#include "simt/memory/bank_conflicts.h"

#include <math.h>

static bool converts(const Instruction *instruction, Type from, Type to) {
    return instruction->opcode == OP_cvt && instruction->modifiers.type == to &&
           instruction->modifiers.second_type == from;
}

static bool is_double_class(OpClass op_class) {
    return op_class == CLASS_FP64 || op_class == CLASS_FP64_DIVIDE || op_class == CLASS_FP64_ROOT;
}

static bool is_double_conversion(const Instruction *instruction) {
    return instruction->op_class == CLASS_CONVERT64 &&
           (instruction->modifiers.type == F64 || instruction->modifiers.second_type == F64);
}

static double double_waste(Inquiry *inquiry, int pc) {
    const Instruction *instruction = &inquiry->kernel->code.items[pc];
    return is_double_class(instruction->op_class) || is_double_conversion(instruction)
               ? inquiry_share_of_instruction(inquiry, pc)
               : 0;
}

/* Doubles are a flaw only if the kernel's data are floats, or its results are as coarse as the
 * bytes of an image. A kernel that stores doubles means them. Returns what the data are, or null if
 * there is no flaw. */
static const char *data_that_need_no_doubles(const Kernel *ptx) {
    bool has_floats = false, has_small_integers = false;
    EACH (const Instruction, at, ptx->code) {
        bool stores_result = (at->effects & STORES) && at->modifiers.space <= SPACE_GLOBAL;
        if (stores_result && at->modifiers.type == F64)
            return NULL;
        has_floats |= converts(at, F32, F64) || converts(at, F64, F32);
        has_small_integers |= stores_result && type_bytes(at->modifiers.type) < WORD_BYTES;
    }
    return has_floats ? "floats" : has_small_integers ? "small integers" : NULL;
}

static OpClass single_class(OpClass op_class) {
    return op_class == CLASS_FP64_DIVIDE ? CLASS_DIVIDE
           : op_class == CLASS_FP64_ROOT ? CLASS_ROOT
                                         : CLASS_FP32;
}

/* SASS takes a float's constant as an operand, but needs moves to build a double's. */
static void free_constant_moves(const Inquiry *inquiry, Relief *relief, int near) {
    const Instruction *code = inquiry->kernel->code.items;
    for (int pc = near - 1; pc >= 0 && instructions_share_line(&code[pc], &code[near]) &&
                            !is_double_class(code[pc].op_class);
         pc--)
        if (code[pc].opcode == OP_mov && code[pc].sources.items->kind == OPERAND_CONSTANT)
            relief->of[pc].free_share = 1;
}

bool find_double_precision(Inquiry *inquiry, Advice *advice) {
    Suspects suspects;
    const char *data = data_that_need_no_doubles(kernel_ptx(inquiry->kernel));
    if (!data || !inquiry_suspects(inquiry, double_waste, &suspects, advice))
        return false;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    EACH (const int, pc, suspects.pcs) {
        const Instruction *instruction = &inquiry->kernel->code.items[*pc];
        if (converts(instruction, F32, F64) || converts(instruction, F64, F32))
            relief.of[*pc].free_share = 1;
        else
            relief_retime(inquiry->arena, &relief, *pc,
                          is_double_conversion(instruction) ? CLASS_CONVERT
                                                            : single_class(instruction->op_class));
        free_constant_moves(inquiry, &relief, *pc);
    }
    if (!inquiry_try(inquiry, &suspects, &relief, advice))
        return false;
    Roofs roofs = launch_roofs(inquiry->finished->launch);
    advice->cause = arena_format(
        inquiry->arena,
        "The data are %s, but the line computes in double precision. Each value is converted "
        "there and back, and this card is %.0f times slower at doubles.",
        data, ratio(roofs.gflops[FLOPS_FP32], roofs.gflops[FLOPS_FP64]));
    advice->repair = "Write each constant with an f, as in 0.5f; declare the variables as float; "
                     "and call sqrtf, expf and the like.";
    return true;
}

/* About how many instructions of SASS a division of PTX becomes, or 0 for any other instruction.
 * The assembler itself turns an integer division by a constant into a product. */
static int division_length(const Instruction *instruction) {
    const Modifiers *modifiers = &instruction->modifiers;
    bool is_wide = type_bytes(modifiers->type) == 8;
    if (instruction->opcode != OP_div && instruction->opcode != OP_rem &&
        instruction->opcode != OP_rcp)
        return 0;
    if (is_float(modifiers->type))
        return modifiers->approximate || modifiers->full_range ? 0 : is_wide ? 16 : 10;
    return instruction->sources.items[1].kind == OPERAND_CONSTANT ? 0 : is_wide ? 70 : 20;
}

/* The PTX of one source line, measured in instructions of SASS. */
typedef struct {
    int saved, kept; /* by putting a product in the place of each division */
    const Instruction *longest_division;
} LineDivisions;

static const LineDivisions *divisions_by_line(const Inquiry *inquiry) {
    const Kernel *ptx = kernel_ptx(inquiry->kernel);
    LineDivisions *lines = NEW(inquiry->arena, LineDivisions, ptx->source_lines.count);
    EACH (const Instruction, at, ptx->code) {
        if (at->source_line < 0 || is_access(at))
            continue;
        LineDivisions *line = &lines[at->source_line];
        int length = division_length(at);
        line->saved += MAX(length - 1, 0);
        line->kept++;
        if (length > (line->longest_division ? division_length(line->longest_division) : 0))
            line->longest_division = at;
    }
    return lines;
}

/* Nothing tells which instructions of SASS belong to a division. So a share of all the line's
 * arithmetic is taken for it. */
static double division_share(const Kernel *kernel, const LineDivisions *lines, int pc) {
    const Instruction *instruction = &kernel->code.items[pc];
    if (!kernel->sass)
        return division_length(instruction) > 0;
    if ((instruction->effects & (MEMORY_REQUEST | WARP_COLLECTIVE)) || instruction->source_line < 0)
        return 0;
    const LineDivisions *line = &lines[instruction->source_line];
    return ratio(line->saved, line->saved + line->kept);
}

static void describe_division(Arena *arena, const Instruction *division, Advice *advice) {
    bool is_real = is_float(division->modifiers.type);
    advice->cause = arena_format(
        arena,
        "A GPU has no instruction that divides, so this %s of %s becomes a sequence of up to "
        "about %d instructions.",
        division->opcode == OP_rem ? "%" : "/",
        type_bytes(division->modifiers.type) == 8 ? (is_real ? "doubles" : "64-bit integers")
                                                  : (is_real ? "floats" : "integers"),
        division_length(division));
    advice->repair =
        is_real
            ? "If the divisor seldom changes, compute its reciprocal once and multiply by that. "
              "For floats, __fdividef is faster and a little less exact."
            : "For a power of two, write x & (n - 1) for x % n, and a shift for x / n. Otherwise "
              "make the divisor a constant, or compare and subtract.";
}

bool find_division(Inquiry *inquiry, Advice *advice) {
    const Kernel *kernel = inquiry->kernel;
    const LineDivisions *lines = divisions_by_line(inquiry);
    double *waste = NEW(inquiry->arena, double, kernel->code.count);
    for (int pc = 0; pc < kernel->code.count; pc++)
        waste[pc] = division_share(kernel, lines, pc) * inquiry_share_of_instruction(inquiry, pc);
    Suspects suspects;
    if (!inquiry_suspects_among(inquiry, waste, &suspects, advice))
        return false;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    EACH (const int, pc, suspects.pcs) {
        if (kernel->sass)
            relief.of[*pc].free_share = division_share(kernel, lines, *pc);
        else
            relief_retime(inquiry->arena, &relief, *pc,
                          kernel->code.items[*pc].modifiers.type == F64 ? CLASS_FP64 : CLASS_FP32);
    }
    const Instruction *worst = &kernel->code.items[suspects.worst];
    advice->is_bound = true;
    describe_division(inquiry->arena,
                      kernel->sass ? lines[worst->source_line].longest_division : worst, advice);
    return inquiry_try(inquiry, &suspects, &relief, advice);
}

/* An optimizer leaves the accesses to global and shared memory, and the arithmetic on floats, in
 * which it can fuse a product with a sum. This advice is given whatever it gains, since it makes
 * every other figure doubtful. */
bool find_debug_build(Inquiry *inquiry, Advice *advice) {
    if (!kernel_ptx(inquiry->kernel)->is_debug_build)
        return false;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++) {
        const LineCounts *line = &inquiry->lines[pc];
        const Instruction *instruction = &inquiry->kernel->code.items[pc];
        bool is_needed = line->shared_requests || line->global_requests > line->local_requests;
        relief.of[pc].free_share = is_needed ? 0
                                   : flops_of(instruction).count == 1
                                       ? 0.5
                                       : !flops_of(instruction).count;
        relief_retime(inquiry->arena, &relief, pc, instruction->op_class);
    }
    advice->is_bound = true;
    inquiry_try(inquiry, NULL, &relief, advice);
    advice->speedup = fmax(advice->speedup, 1);
    advice->cause = "The kernel was compiled with -G, which turns off nearly all optimization. Its "
                    "times say little about a normal build.";
    advice->repair = "Compile without -G. With -lineinfo the lines of the source are still known.";
    return true;
}
