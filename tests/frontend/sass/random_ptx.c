#include "frontend/sass/random_ptx.h"

enum { REGISTERS = 6, DEEPEST = 3 };

/* Capitals stand for registers: R of 32 bits, D of 64, H of 16, F a float, G a double, P a
 * predicate. N is a register or a number, S a small number, and T a signed or an unsigned type. B
 * is below 16, as ptxas does not follow the ISA for a field of bits that ends past the word. No
 * mad.hi adds to its own result, as ptxas 13.0 drops some of those when it unrolls a loop. */
/* clang-format off */
static const char *const STATEMENTS[] = {
    "add.s32 R, R, N", "sub.s32 R, N, R", "mul.lo.s32 R, R, N", "mul.hi.T32 R, R, N", "mad.lo.s32 R, R, N, R",
    "not.b32 t, R; mad.hi.T32 R, R, N, t", "mul.wide.T32 D, R, N", "mad.wide.T32 D, R, N, D", "mul24.lo.T32 R, R, N",
    "neg.s32 R, R", "abs.s32 R, R", "min.T32 R, R, N", "max.T32 R, R, N", "sad.T32 R, R, N, R",
    "and.b32 R, R, N", "or.b32 R, R, N", "xor.b32 R, R, N", "not.b32 R, R", "cnot.b32 R, R", "lop3.b32 R, R, R, N, 0x9a",
    "shl.b32 R, R, S", "shr.T32 R, R, S", "shl.b32 R, R, R", "shr.T32 R, R, R", "shf.l.wrap.b32 R, R, R, N",
    "shf.r.clamp.b32 R, R, R, S", "bfe.T32 R, R, B, B", "bfi.b32 R, R, R, B, B", "prmt.b32 R, R, R, N",
    "popc.b32 R, R", "clz.b32 R, R", "bfind.T32 R, R", "brev.b32 R, R", "popc.b64 R, D", "clz.b64 R, D",
    "or.b32 t, N, 1; div.u32 R, R, t", "or.b32 t, N, 1; rem.u32 R, R, t", "div.s32 R, R, 7", "rem.s64 D, D, 10",
    "add.s64 D, D, D", "sub.s64 D, D, D", "add.s64 D, D, -12345678901", "neg.s64 D, D", "mul.lo.s64 D, D, D",
    "mul.hi.T64 D, D, D", "min.T64 D, D, D", "xor.b64 D, D, D", "shl.b64 D, D, S", "shr.T64 D, D, S",
    "shl.b64 D, D, R", "shr.T64 D, D, R", "cvt.s64.s32 D, R", "cvt.u64.u32 D, R", "cvt.u32.u64 R, D",
    "shl.b64 w, D, S; add.s64 D, D, w", "shl.b64 w, D, S; sub.s64 D, D, w", "shl.b32 t, R, S; sub.s32 R, R, t",
    "cvt.s64.s32 w, R; shl.b64 w, w, S; add.s64 D, D, w", "add.s64 w, D, D; sub.s64 D, w, D",
    "add.cc.u32 R, R, N; addc.cc.u32 R, R, R; addc.u32 R, R, 0", "sub.cc.u32 R, R, R; subc.u32 R, R, N",
    "mad.lo.cc.u32 R, R, R, R; madc.hi.u32 R, R, R, R", "mov.b64 D, {R, R}", "dp4a.T32.T32 R, R, R, R",
    "cvt.u16.u32 H, R", "cvt.s32.s16 R, H", "add.s16 H, H, H", "mul.lo.s16 H, H, H", "max.T16 H, H, H",
    "shr.T16 H, H, S", "mov.b32 R, {H, H}", "cvt.sat.T8.s32 R, R", "cvt.s32.s8 R, R",
    "setp.lt.T32 P, R, N", "setp.eq.s32 P, R, N", "setp.ge.T64 P, D, D", "setp.ne.s64 P, D, 0", "setp.gt.T16 P, H, H",
    "setp.le.and.T32 P, R, N, P", "setp.gt.xor.T32 P, R, N, !P", "and.b32 t, R, 4; setp.ne.s32 P, t, 0",
    "and.pred P, P, P", "or.pred P, P, P", "xor.pred P, P, P", "not.pred P, P", "selp.b32 R, R, N, P",
    "selp.b64 D, D, D, P", "set.lt.u32.T32 R, R, R", "@P add.s32 R, R, N", "@!P mov.b64 D, D", "@P sub.s64 D, D, D",
    "cvt.rn.f32.T32 F, R", "cvt.rzi.T32.f32 R, F", "add.rn.f32 F, F, F", "sub.rn.f32 F, F, F", "mul.rn.f32 F, F, 0f3e800000",
    "fma.rn.f32 F, F, F, F", "div.rn.f32 F, F, F", "neg.f32 F, F", "abs.f32 F, F", "min.f32 F, F, F", "setp.ltu.f32 P, F, F",
    "selp.f32 F, F, F, P", "cvt.rmi.f32.f32 F, F", "cvt.f64.f32 G, F", "cvt.rn.f64.T64 G, D", "fma.rn.f64 G, G, G, G",
    "sub.rn.f64 G, G, G", "max.f64 G, G, G", "setp.gt.f64 P, G, G", "cvt.rn.f32.f64 F, G",
    "st.shared.b32 [own], R; ld.shared.T8 R, [own+1]", "st.shared.b64 [own], D; ld.shared.T16 R, [own+6]",
    "and.b64 w, D, 12; add.s64 w, w, table; st.local.b32 [w], R; ld.local.b32 R, [table+8]",
    "and.b64 w, D, 504; add.s64 w, w, in; ld.global.b64 D, [w]", "mov.u32 R, %ctaid.x", "mov.u32 R, %ntid.x"};
/* clang-format on */

typedef struct {
    Random *random;
    FILE *out;
    int labels;
} Writer;

static void write_statement(Writer *writer, const char *text) {
    Random *random = writer->random;
    for (; *text; text++) {
        if (*text == 'T')
            fputc("su"[random_below(random, 2)], writer -> out);
        else if (*text == 'S' || *text == 'B')
            fprintf(writer->out, "%d",
                    random_below(random, *text == 'B' || random_below(random, 3) ? 16 : 40));
        else if (*text == 'N' && random_below(random, 2))
            fprintf(writer->out, "%d",
                    random_between(random, -9, 9) * (random_below(random, 3) ? 1 : 123456789));
        else if (strchr("RNDHFGP", *text))
            fprintf(writer->out, "%%%c%d", *text == 'N' ? 'r' : *text - 'A' + 'a',
                    random_below(random, REGISTERS));
        else
            fputc(*text, writer->out);
    }
    fputs(";\n", writer->out);
}

/* On a predicate of its own: after a branch, ptxas 13.0 takes its predicate for known, even in a
 * loop that changes it. */
static void write_branch(Writer *writer, int label) {
    write_statement(writer, text_of("setp.lt.T32 more, R, N; @more bra l%d", label));
}

/* `leave` is the label after the innermost loop, or -1. */
static void write_block(Writer *writer, int depth, int leave) {
    for (int left = random_between(writer->random, 3, depth ? 7 : 24); left > 0; left--) {
        int label = writer->labels, kind = random_below(writer->random, depth < DEEPEST ? 24 : 20);
        writer->labels += 2;
        if (kind == 0 && depth == 0) {
            write_statement(writer,
                            "shfl.sync.bfly.b32 R, R, S, 31, -1; vote.sync.ballot.b32 R, P, -1");
        } else if (kind == 1 && leave >= 0) {
            write_branch(writer, leave);
        } else if (kind < 20) {
            write_statement(writer, STATEMENTS[random_below(writer->random, COUNT(STATEMENTS))]);
        } else if (kind < 22) {
            write_branch(writer, label);
            write_block(writer, depth + 1, leave);
            fprintf(writer->out, "bra l%d;\nl%d:\n", label + 1, label);
            write_block(writer, depth + 1, leave);
            fprintf(writer->out, "l%d:\n", label + 1);
        } else {
            write_statement(writer, text_of("and.b32 n%d, R, 3;\nl%d: sub.s32 n%d, n%d, 1", depth,
                                            label, depth, depth));
            write_block(writer, depth + 1, label + 1);
            fprintf(writer->out, "setp.ge.s32 more, n%d, 0; @more bra l%d;\nl%d:\n", depth, label,
                    label + 1);
        }
    }
}

static void write_kernel(Writer *writer, int number) {
    fprintf(
        writer->out,
        ".visible .entry int_%d(.param .u64 from, .param .u64 to) {\n"
        ".reg .b32 %%r<6>, t, own, n<3>; .reg .b64 %%d<6>, w, in, at, table; .reg .b16 %%h<6>;\n"
        ".reg .f32 %%f<6>; .reg .f64 %%g<6>; .reg .pred %%p<6>, more;\n"
        ".shared .align 8 .b8 cells[512]; .local .align 16 .b8 words[16];\n"
        "mov.u32 t, %%tid.x; mov.u32 own, cells; mad.lo.s32 own, t, 8, own; mov.u32 n0, "
        "%%ctaid.x;\n"
        "mad.lo.s32 t, n0, 64, t; mul.wide.u32 at, t, 8; ld.param.u64 in, [from]; add.s64 w, in, "
        "at;\n"
        "mov.u64 table, words; st.local.v4.b32 [table], {t, t, t, t};\n",
        number);
    for (int i = 0; i < REGISTERS; i++)
        fprintf(
            writer->out,
            "ld.global.b64 %%d%d, [w+%d]; ld.global.b32 %%r%d, [w+%d]; cvt.u16.u32 %%h%d, %%r%d;\n"
            "cvt.rn.f32.s16 %%f%d, %%h%d; cvt.rn.f64.s32 %%g%d, %%r%d; setp.lt.s16 %%p%d, %%h%d, "
            "1;\n",
            i, 320 * i, i, 2048 + 404 * i, i, i, i, i, i, i, i, i);
    /* Each statement first has a kernel to itself, which shows what is wrong if it is. */
    for (int i = 0; i < 4 && number < (int)COUNT(STATEMENTS); i++)
        write_statement(writer, STATEMENTS[number]);
    if (number >= (int)COUNT(STATEMENTS))
        write_block(writer, 0, -1);
    /* A NaN's bits are not defined, so floats are added as whole numbers. */
    for (int i = 0; i < REGISTERS; i++)
        fprintf(
            writer->out,
            "cvt.rzi.s64.f64 w, %%g%d; mad.lo.s64 in, in, 31, w; mad.lo.s64 in, in, 33, %%d%d;\n"
            "cvt.rzi.s32.f32 t, %%f%d; mad.wide.u32 in, t, 5, in; mad.wide.u32 in, %%r%d, 7, in;\n"
            "cvt.u32.u16 t, %%h%d; @%%p%d add.s32 t, t, 1; mad.wide.u32 in, t, 9, in;\n",
            i, i, i, i, i, i);
    fputs("ld.param.u64 w, [to]; add.s64 w, w, at; st.global.b64 [w], in;\n}\n", writer->out);
}

char *random_ptx(Random *random, int kernels) {
    char *text = NULL;
    size_t size = 0;
    Writer writer = {random, open_memstream(&text, &size), 0};
    fputs(".version 7.0\n.target sm_70\n.address_size 64\n", writer.out);
    for (int number = 0; number < (int)COUNT(STATEMENTS) + kernels; number++)
        write_kernel(&writer, number);
    fclose(writer.out);
    char *kept = arena_string(&scratch, text, size);
    free(text);
    return kept;
}
