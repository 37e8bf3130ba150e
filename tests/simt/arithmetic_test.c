/* Edge cases of each opcode. The values follow from the definitions in NVIDIA's PTX ISA. */
#include "support.h"

typedef struct {
    const char *code;
    uint64_t bits;
} Case;

#define NAN32 "0f7FC00000"
#define INF32 "0f7F800000"
#define PAYLOAD "0d7FF8000000001234"
#define TINY32 "0f00000001"

/* Each leaves its result in d. Lines are separated by semicolons. */
/* clang-format off */
static const Case CASES[] = {
    {"add.s32 d, 2147483647, 1", 0x80000000},       {"add.sat.s32 d, 2147483647, 1", 0x7fffffff},
    {"sub.sat.s32 d, -2147483648, 1", 0x80000000},  {"add.u16 d, 65535, 2", 1},
    {"add.s64 d, 0xffffffff, 1", 0x100000000},      {"sub.u64 d, 0, 1", UINT64_MAX},
    {"add.cc.u32 t, 0xffffffff, 1; addc.u32 d, 5, 6", 12},
    {"add.cc.u32 t, 1, 1; addc.u32 d, 5, 6", 11},
    {"sub.cc.u32 t, 0, 1; subc.u32 d, 5, 1", 3},
    {"add.cc.u64 t, -1, 1; addc.cc.u64 t, -1, 0; addc.u64 d, 0, 0", 1},
    {"mad.lo.cc.u32 t, 0xffffffff, 1, 1; madc.hi.u32 d, 0x80000000, 4, 10", 13},
    {"mul.s32 d, 65536, 65536", 0},                 {"mul.hi.s32 d, -1, 2", 0xffffffff},
    {"mul.hi.u32 d, 0xffffffff, 2", 1},             {"mul.wide.s32 d, -2, 3", (uint64_t)-6},
    {"mul.wide.u32 d, 0xffffffff, 2", 0x1fffffffe}, {"mul.wide.u16 d, 65535, 4", 262140},
    {"mul.hi.u64 d, -1, -1", UINT64_MAX - 1},       {"mul.hi.s64 d, -1, -1", 0},
    {"mad.s32 d, -3, 4, 2", 0xfffffff6},            {"mad.wide.s32 d, -1, 4, 0x100000000", 0xfffffffc},
    {"mad.hi.sat.s32 d, 0x40000000, 8, 0x7fffffff", 0x7fffffff},
    {"mul24.s32 d, 0x00ffffff, 5", 0xfffffffb},     {"mul24.u32 d, 0x01000002, 3", 6},
    {"mul24.hi.u32 d, 0x800000, 0x800000", 0x40000000}, {"mad24.u32 d, 0xff000003, 3, 1", 10},
    {"dp4a.u32.u32 d, 0x01020304, 0x01010101, 5", 15}, {"dp4a.s32.u32 d, 0xff, 0xff, 0", (uint32_t)-255},
    {"dp2a.hi.u32.u32 d, 0x00020003, 0x05070000, 1", 32},
    {"div.s32 d, -7, 2", 0xfffffffd},               {"rem.s32 d, -7, 2", 0xffffffff},
    {"div.u32 d, 7, 0", 0xffffffff},                {"rem.u32 d, 7, 0", 7},
    {"div.s64 d, 7, 0", UINT64_MAX},                {"div.s32 d, -2147483648, -1", 0x80000000},
    {"rem.s64 d, 0x8000000000000000, -1", 0},       {"div.u32 d, 0xffffffff, 2", 0x7fffffff},
    {"sad.s32 d, -2, 5, 10", 17},                   {"sad.u32 d, 2, 0xffffffff, 0", 0xfffffffd},
    {"abs.s32 d, -2147483648", 0x80000000},         {"abs.s64 d, -5", 5},
    {"neg.s32 d, 1", 0xffffffff},                   {"neg.f32 d, 0.0", 0x80000000},
    {"abs.f64 d, -2.0", 0x4000000000000000},        {"abs.ftz.f32 d, " TINY32, 0},
    {"min.s32 d, -1, 1", 0xffffffff},               {"min.u32 d, -1, 1", 1},
    {"max.s64 d, -1, 1", 1},                        {"max.u16 d, 65535, 1", 65535},
    {"min.f32 d, " NAN32 ", 2.0", 0x40000000},      {"max.f32 d, 2.0, " NAN32, 0x40000000},
    {"min.NaN.f32 d, " NAN32 ", 2.0", 0x7fffffff},  {"max.f32 d, " NAN32 ", " NAN32, 0x7fffffff},
    {"min.f32 d, 0.0, 0f80000000", 0x80000000},     {"max.f32 d, 0f80000000, 0.0", 0},

    /* 0f33800000 is 2^-24, half of the last place of 1. */
    {"add.f32 d, 1.0, 0f33800000", 0x3f800000},     {"add.rp.f32 d, 1.0, 0f33800000", 0x3f800001},
    {"sub.rm.f32 d, 1.0, " TINY32, 0x3f7fffff},     {"add.rz.f32 d, -1.0, " TINY32, 0xbf7fffff},
    {"add.f32 d, " TINY32 ", " TINY32, 2},          {"add.ftz.f32 d, " TINY32 ", " TINY32, 0},
    {"add.sat.f32 d, 0.75, 0.75", 0x3f800000},      {"mul.sat.f32 d, " NAN32 ", 1.0", 0},
    {"sub.f32 d, " INF32 ", " INF32, 0x7fffffff},   {"mul.rz.f32 d, 0f7F7FFFFF, 2.0", 0x7f7fffff},
    {"mul.ftz.f32 d, 0f80800000, 0.5", 0x80000000}, {"add.rp.f64 d, 1.0, 1e-30", 0x3ff0000000000001},
    /* (1 + 2^-23)(1 - 2^-23) - 1 is -2^-46, but only with a single rounding. */
    {"fma.f32 d, 0f3F800001, 0f3F7FFFFE, -1.0", 0xa8800000},
    {"mad.f32 d, 0f3F800001, 0f3F7FFFFE, -1.0", 0xa8800000},
    {"fma.rm.f32 d, 1.0, 1.0, 0f80000001", 0x3f7fffff}, {"fma.f64 d, 2.0, 3.0, 2.0", 0x4020000000000000},
    {"div.rn.f32 d, 1.0, 3.0", 0x3eaaaaab},         {"div.rz.f32 d, 1.0, 3.0", 0x3eaaaaaa},
    {"div.f32 d, -1.0, 0.0", 0xff800000},           {"div.approx.f32 d, 0f7F000000, 0f7F000000", 0},
    {"div.full.f32 d, 0f7F000000, 0f7F000000", 0x3f800000},
    {"rcp.f32 d, 0f80000000", 0xff800000},          {"rcp.rn.f64 d, 4.0", 0x3fd0000000000000},
    {"rcp.approx.ftz.f64 d, 3.0", 0x3fd5555500000000},
    {"sqrt.f32 d, -1.0", 0x7fffffff},               {"sqrt.rp.f32 d, 2.0", 0x3fb504f4},
    {"sqrt.rn.f32 d, 2.0", 0x3fb504f3},             {"rsqrt.f32 d, 0.0", 0x7f800000},
    {"rsqrt.approx.ftz.f64 d, 4.0", 0x3fe0000000000000},
    {"sin.f32 d, 0f80000000", 0x80000000},          {"cos.f32 d, " INF32, 0x7fffffff},
    {"lg2.f32 d, 0.0", 0xff800000},                 {"lg2.f32 d, 8.0", 0x40400000},
    {"ex2.f32 d, 0fFF800000", 0},                   {"ex2.ftz.f32 d, -130.0", 0},
    {"ex2.f32 d, -149.0", 1},                       {"tanh.f32 d, " INF32, 0x3f800000},
    {"copysign.f32 d, -1.0, 2.0", 0xc0000000},      {"copysign.f64 d, 1.0, -2.0", 0x4000000000000000},

    {"and.b32 d, 12, 10", 8},  {"or.b64 d, 0x100000000, 1", 0x100000001},  {"xor.b32 d, 12, 10", 6},
    {"not.b16 d, 1", 0xfffe},  {"cnot.b32 d, 7", 0},                       {"cnot.b32 d, 0", 1},
    {"lop3.b32 d, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},   {"lop3.b32 d, 0, 0, 0, 1", 0xffffffff},
    {"shl.b32 d, 1, 31", 0x80000000},               {"shl.b32 d, 1, 32", 0},
    {"shl.b64 d, 1, 64", 0},                        {"shl.b16 d, 1, 16", 0},
    {"shr.u32 d, 0x80000000, 31", 1},               {"shr.u32 d, 0x80000000, 32", 0},
    {"shr.s32 d, -8, 100", 0xffffffff},             {"shr.s64 d, -8, 64", UINT64_MAX},
    {"shr.b64 d, -8, 63", 1},                       {"shr.u16 d, 0x8000, 15", 1},
    {"shf.l.wrap.b32 d, 0x80000000, 1, 33", 3},     {"shf.l.clamp.b32 d, 7, 1, 40", 7},
    {"shf.r.wrap.b32 d, 2, 1, 1", 0x80000001},      {"shf.r.clamp.b32 d, 2, 9, 99", 9},
    {"popc.b64 d, -1", 64},    {"clz.b32 d, 0", 32},  {"clz.b64 d, 1", 63},  {"brev.b32 d, 3", 0xc0000000},
    {"fns.b32 d, 0xaaaaaaaa, 3, 2", 5},             {"fns.b32 d, 0xaaaaaaaa, 2, -1", 1},
    {"fns.b32 d, 0xaaaaaaaa, 2, 0", 0xffffffff},    {"bmsk.wrap.b32 d, 33, 2", 6},
    {"bmsk.clamp.b32 d, 4, 40", 0xfffffff0},        {"szext.wrap.s32 d, 0x18, 4", 0xfffffff8},
    {"szext.clamp.u32 d, -1, 40", 0xffffffff},      {"szext.wrap.u32 d, -1, 32", 0},
    {"bfind.u32 d, 0", 0xffffffff},                 {"bfind.s32 d, -2", 0},
    {"bfind.s32 d, -1", 0xffffffff},                {"bfind.shiftamt.u64 d, 2", 62},
    {"bfe.u32 d, 0xabcd, 4, 8", 0xbc},              {"bfe.s32 d, 0xabcd, 4, 8", 0xffffffbc},
    {"bfe.s32 d, -1, 4, 0", 0},                     {"bfe.u32 d, -1, 28, 8", 15},
    {"bfe.s32 d, 0x80000000, 40, 4", 0xffffffff},   {"bfe.u64 d, -1, 64, 4", 0},
    {"bfi.b32 d, 0xff, 0, 4, 4", 0xf0},             {"bfi.b32 d, 0xff, 1, 28, 8", 0xf0000001},
    {"bfi.b32 d, 0xff, 1, 32, 8", 1},               {"bfi.b64 d, 3, 0, 63, 0", 0},
    {"bfi.b64 d, 0x15, 0xfff, 4, 4", 0xf5f},        {"bfi.b64 d, 6, -1, 62, 8", 0xbfffffffffffffff},
    {"bfi.b64 d, 5, 0xf07, 4, 64", 0x57},           {"bfi.b64 d, 5, 7, 64, 8", 7},
    {"bfi.b64 d, 5, 7, 128, 8", 7},                 {"bfi.b64 d, 0xff, 0, 260, 260", 0xf0},
    {"bfi.b64 d, -1, 0, 0, 128", 0xffffffffffffffff},
    /* Doubles lie 2 apart from 2^53 on, and 2048 apart from 2^63 on. */
    {"cvt.rn.f64.s64 d, 0x20000000000001", 0x4340000000000000},
    {"cvt.rn.f64.s64 d, 0x20000000000003", 0x4340000000000002},
    {"cvt.rp.f64.s64 d, 0x20000000000001", 0x4340000000000001},
    {"cvt.rm.f64.s64 d, -0x20000000000001", 0xc340000000000001},
    {"cvt.rz.f64.s64 d, -0x20000000000001", 0xc340000000000000},
    {"cvt.rn.f64.s64 d, -1", 0xbff0000000000000},   {"cvt.rm.f64.s64 d, 0", 0},
    {"cvt.rn.f64.s64 d, 0x8000000000000000", 0xc3e0000000000000},
    {"cvt.rn.f64.u64 d, -1", 0x43f0000000000000},   {"cvt.rz.f64.u64 d, -1", 0x43efffffffffffff},
    {"cvt.rn.f64.u64 d, 0x8000000000000401", 0x43e0000000000001}, {"cvt.rm.f64.u64 d, 0", 0},
    {"prmt.b32 d, 0x33221100, 0x77665544, 0x7410", 0x77441100},
    {"prmt.b32 d, 0x80, 0, 0x9980", 0x0000ff80},
    {"prmt.b32.f4e d, 0x33221100, 0x77665544, 1", 0x44332211},
    {"prmt.b32.b4e d, 0x33221100, 0x77665544, 0", 0x55667700},
    {"prmt.b32.rc16 d, 0x33221100, 0, 1", 0x33223322},

    {"setp.lt.s32 d, -1, 0", 1},                    {"setp.lt.u32 d, -1, 0", 0},
    {"setp.hi.s32 d, -1, 0", 1},                    {"setp.ge.s64 d, -1, 0", 0},
    {"setp.lt.s16 d, -1, 0", 1},                    {"setp.eq.f32 d, 0.0, 0f80000000", 1},
    {"setp.ne.f32 d, " NAN32 ", 1.0", 0},           {"setp.neu.f32 d, " NAN32 ", 1.0", 1},
    {"setp.geu.f64 d, 0d7FF8000000000000, 1.0", 1}, {"setp.num.f32 d, 1.0, " INF32, 1},
    {"setp.nan.f32 d, 1.0, " NAN32, 1},             {"setp.gt.ftz.f32 d, " TINY32 ", 0.0", 0},
    {"setp.lt.s32 t|d, 1, 2", 0},                   {"mov.pred t, 1; setp.lt.and.s32 d, 1, 2, !t", 0},
    {"mov.pred t, 1; setp.lt.xor.s32 u|d, 1, 2, t", 1}, {"mov.pred t, 0; not.pred d, t", 1},
    {"set.lt.u32.f32 d, 1.0, 2.0", 0xffffffff},     {"set.eq.f32.s32 d, 1, 1", 0x3f800000},
    {"testp.subnormal.f32 d, " TINY32, 1},          {"testp.normal.f32 d, 0.0", 1},
    {"testp.finite.f32 d, " INF32, 0},              {"testp.notanumber.f64 d, 1.0", 0},
    {"mov.pred t, 0; selp.b64 d, 1, -1, t", UINT64_MAX}, {"slct.u32.s32 d, 1, 2, -1", 2},
    {"slct.u32.f32 d, 1, 2, 0f80000000", 1},        {"slct.u32.f32 d, 1, 2, " NAN32, 2},

    {"mov.b64 d, {1, 2}", 0x200000001},             {"mov.b64 {t, d}, 0x500000004", 5},
    {"mov.b32 d, {1, 2, 3, 4}", 0x04030201},        {"mov.b32 d, 1.0", 0x3f800000},
    {"mov.f32 d, 0x1.8p1", 0x40400000},             {"mov.f32 d, 2", 0x40000000},
    {"mov.u32 d, 0b101", 5},                        {"mov.u64 d, 18446744073709551615U", UINT64_MAX},
    {"cvt.s64.s32 d, -1", UINT64_MAX},              {"cvt.u64.u32 d, -1", 0xffffffff},
    {"cvt.u64.s32 d, -1", UINT64_MAX},              {"cvt.u32.u64 d, 0x500000004", 4},
    {"cvt.s32.s8 d, 0x80", 0xffffff80},             {"cvt.u8.u32 d, 0x1ff", 0xff},
    {"cvt.sat.u8.s32 d, -5", 0},                    {"cvt.sat.s8.s32 d, 500", 127},
    {"cvt.rni.s32.f32 d, 2.5", 2},                  {"cvt.rni.s32.f32 d, 3.5", 4},
    {"cvt.rmi.s32.f32 d, -0.5", 0xffffffff},        {"cvt.rpi.s32.f64 d, 0.25", 1},
    {"cvt.s32.f32 d, -2.9", 0xfffffffe},            {"cvt.rzi.s32.f32 d, 3e9", 0x7fffffff},
    {"cvt.rzi.u32.f32 d, -1.0", 0},                 {"cvt.rzi.u64.f64 d, 1e30", UINT64_MAX},
    {"cvt.rzi.s32.f32 d, " NAN32, 0},               {"cvt.rzi.s64.f32 d, " NAN32, 0x8000000000000000},
    {"cvt.rn.f32.s32 d, 16777217", 0x4b800000},     {"cvt.rp.f32.s32 d, 16777217", 0x4b800001},
    {"cvt.rz.f32.u64 d, -1", 0x5f7fffff},           {"cvt.rn.f64.u32 d, -1", 0x41efffffffe00000},
    {"cvt.rn.f32.f64 d, 1e300", 0x7f800000},        {"cvt.rz.f32.f64 d, 1e300", 0x7f7fffff},
    {"cvt.f64.f32 d, 0.5", 0x3fe0000000000000},     {"cvt.ftz.f64.f32 d, " TINY32, 0},
    {"cvt.rmi.f32.f32 d, -1.5", 0xc0000000},        {"cvt.sat.f32.f32 d, -3.0", 0},
    {"cvta.shared.u64 t, 8; isspacep.shared d, t", 1}, {"cvta.local.u64 t, 8; isspacep.global d, t", 0},
    {"cvta.shared.u64 t, 8; cvta.to.shared.u64 d, t", 8},

    /* After a subtraction, the carry says that nothing was borrowed. */
    {"sub.cc.u32 t, 5, 3; addc.u32 d, 100, 0", 101}, {"sub.cc.u64 t, 3, 5; addc.u32 d, 100, 0", 100},
    {"sub.cc.u32 t, 7, 7; madc.lo.u32 d, 2, 3, 4", 11},
    {"add.cc.u32 t, 1, 1; subc.u32 d, 9, 2", 6},    {"add.cc.u32 t, -1, 1; subc.u32 d, 9, 2", 7},
    {"sub.cc.u32 t, 0, 1; subc.cc.u32 t, 0, 0; subc.u32 d, 0, 0", 0xffffffff},
    {"sub.cc.s64 t, 0, 1; subc.cc.s64 t, 1, 0; subc.s64 d, 0, 0", 0},

    /* Double precision hands on the payload of a NaN, and makes a signalling one quiet. */
    {"add.f64 d, 1.0, " PAYLOAD, 0x7ff8000000001234}, {"sub.f64 d, " PAYLOAD ", 1.0", 0x7ff8000000001234},
    {"mul.f64 d, 0d7FF0000000000001, 2.0", 0x7ff8000000000001},
    {"fma.f64 d, 1.0, 2.0, " PAYLOAD, 0x7ff8000000001234}, {"div.rn.f64 d, 1.0, " PAYLOAD, 0x7ff8000000001234},
    {"sqrt.rn.f64 d, " PAYLOAD, 0x7ff8000000001234}, {"rcp.rn.f64 d, " PAYLOAD, 0x7ff8000000001234},
    {"min.f64 d, " PAYLOAD ", " PAYLOAD, 0x7ff8000000001234}, {"max.f64 d, " PAYLOAD ", 2.0", 0x4000000000000000},
    {"mul.f64 d, 0.0, 0d7FF0000000000000", 0xfff8000000000000},

    /* An f16 has 10 bits of fraction: 1 is 0x3c00, 2048 is 0x6800, and the largest is 65504.
     * A bf16 is the upper half of an f32. H gives bits, since a number would be converted. */
#define H(name, bits) "mov.b32 " #name ", " #bits "; "
    {"add.f16 d, 2048, 1", 0x6800},                 {"add.f16 d, 2048, 3", 0x6802},
    {"add.f16 d, 65504, 16", 0x7c00},               {"add.f16 d, 65504, 15", 0x7bff},
    {"sub.f16 d, 1, 1.5", 0xb800},                  {"add.sat.f16 d, 1, 1", 0x3c00},
    {H(a, 1) "add.f16 d, a, a", 2},                 {H(a, 0x8001) "add.ftz.f16 d, a, a", 0x8000},
    {H(a, 0x0401) "mul.f16 d, a, 0.5", 0x0200},     {H(a, 0x0403) "mul.f16 d, a, 0.5", 0x0202},
    {H(a, 0x7c00) "mul.f16 d, a, 0", 0x7fff},       {"add.rn.bf16 d, 256, 3", 0x4382},
    {"sub.bf16 d, 1, 3", 0xc000},                   {"mul.bf16 d, 17, 17", 0x4390},
    {H(a, 0x3c004000) H(b, 0x4200c400) "add.f16x2 d, a, b", 0x4400c000},
    {H(a, 0x3f804000) H(b, 0x4040c080) "mul.bf16x2 d, a, b", 0x4040c100},
    /* 3 × 683 is the tie 2049, which the tiny addend breaks only if there is one rounding. */
    {H(c, 1) "fma.rn.f16 d, 3, 683, c", 0x6801},    {"fma.rn.f16 d, 3, 683, 0", 0x6800},
    {H(c, 0x8001) "fma.rn.bf16 d, 7, 37, c", 0x4381}, {"fma.rn.bf16 d, 7, 37, 0", 0x4382},
    {"fma.rn.relu.f16 d, 2, -3, 1", 0},             {H(a, 0x7e00) "fma.rn.relu.f16 d, a, 1, 1", 0x7fff},
    {H(a, 0x7e00) "fma.rn.sat.f16 d, a, 1, 1", 0},  {H(a, 0x4000c000) "fma.rn.relu.bf16x2 d, a, 2, 1", 0x40a00000},
    {H(a, 0x3c00c000) "neg.f16x2 d, a", 0xbc004000}, {"abs.bf16 d, -2", 0x4000},
    {H(a, 0x7e004000) "min.f16x2 d, a, 1", 0x3c003c00}, {H(a, 0x7e004000) "max.NaN.f16x2 d, a, 1", 0x7fff4000},
    {"max.xorsign.abs.f16 d, -3, 2", 0xc200},       {"min.xorsign.abs.f32 d, -3.0, -2.0", 0x40000000},
    {"max.f32 d, 1.0, 2.0, 4.0", 0x40800000},       {"min.bf16 d, 3, 2", 0x4000},
    {H(a, 0x4200bc00) "ex2.approx.f16x2 d, a", 0x48003800}, {"ex2.approx.ftz.bf16 d, 4", 0x4180},
    {"tanh.approx.f16 d, 1", 0x3a18},               {"tanh.approx.bf16x2 d, -20", 0xbf80bf80},
    {"setp.lt.f16 d, -2, 1", 1},                    {H(a, 0x7fc0) "setp.gtu.bf16 d, a, 1", 1},
    {H(a, 0x3c004000) "setp.gt.f16x2 d|t, a, 1", 1}, {H(a, 0x3c004000) "setp.gt.f16x2 t|d, a, 1", 0},
    {H(a, 0x3c004000) "set.eq.f16x2.f16x2 d, a, 1", 0x3c000000},
    {H(a, 0x3c004000) "set.ne.u32.f16x2 d, a, 1", 0x0000ffff},
    {"set.le.bf16.f32 d, 1.0, 2.0", 0x3f80},        {"set.lt.s16.f16 d, 1, 2", 0xffffffff},
    {"cvt.rn.f16.f32 d, 0.1", 0x2e66},              {"cvt.rp.f16.f32 d, 0.1", 0x2e67},
    {"cvt.rm.f16.f32 d, -0.1", 0xae67},             {"cvt.rz.f16.f32 d, 1e9", 0x7bff},
    {"cvt.rn.f16.f32 d, 0x1p-25", 0},               {"cvt.rn.f16.f32 d, 0x1.01p-25", 1},
    {"cvt.rp.f16.f32 d, " TINY32, 1},               {"cvt.rn.satfinite.f16.f32 d, -1e9", 0xfbff},
    {"cvt.rn.relu.f16.f32 d, -1.0", 0},             {"cvt.rn.f16.f32 d, " NAN32, 0x7fff},
    {"cvt.rn.f16.f64 d, 0x1.0020000001p0", 0x3c01}, {"cvt.rn.f16.s32 d, 2051", 0x6802},
    {"cvt.rz.f16.u64 d, -1", 0x7bff},               {"cvt.rn.bf16.s64 d, 0x101000000000001", 0x5b81},
    {"cvt.rn.bf16.f32 d, 0f3F818000", 0x3f82},      {"cvt.rz.bf16.f32 d, 0f3F81FFFF", 0x3f81},
    {"cvt.rn.f16x2.f32 d, 1.0, 2.0", 0x3c004000},   {"cvt.rn.relu.bf16x2.f32 d, -1.0, 2.0", 0x4000},
    {H(a, 1) "cvt.f32.f16 d, a", 0x33800000},       {H(a, 0xfc00) "cvt.f32.f16 d, a", 0xff800000},
    {"cvt.f64.bf16 d, 0.5", 0x3fe0000000000000},    {"cvt.rn.bf16.f16 d, 259", 0x4382},
    {"cvt.rni.s32.f16 d, 2.5", 2},                  {"cvt.rzi.u8.f16 d, 300", 255},
    {"cvt.rmi.f16.f16 d, -0.5", 0xbc00},            {"cvt.rpi.s64.bf16 d, -1.5", UINT64_MAX},
    {"cvt.rna.tf32.f32 d, 0f3F801000", 0x3f802000}, {"cvt.rn.tf32.f32 d, 0f3F801000", 0x3f800000},
    {"cvt.rz.tf32.f32 d, 0fBF803FFF", 0xbf802000},

    {"cvt.pack.sat.s16.s32 d, 40000, -5", 0x7ffffffb}, {"cvt.pack.sat.u16.s32 d, -1, 70000", 0xffff},
    {"cvt.pack.sat.u8.s32.b32 d, 300, 2, 0xaabbccdd", 0xccddff02},
    {"cvt.pack.sat.s4.s32.b32 d, -9, 9, 0x12", 0x1287}, {"cvt.pack.sat.u2.s32.b32 d, 9, 1, 1", 0x1d},
    {"add.u16x2 d, 0x0001ffff, 0x00010001", 0x00020000}, {"min.s16x2 d, 0x0001ffff, 0x00000001", 0xffff},
    {"max.u16x2 d, 0x0001ffff, 0x00020001", 0x0002ffff}, {"max.relu.s16x2 d, 0xfffe0003, 0xffff0001", 3},
    {"min.relu.s32 d, -4, 2", 0},

    /* The bytes of a are 0x80, 0xff, 0x02 and 0x01, and those of b 0x7f, 0x02, 0x05 and 0x01. */
#define AB H(a, 0x80ff0201) H(b, 0x7f020501)
    {AB "vadd.u32.u32.u32 d, a.b2, b.b1", 260},     {AB "vadd.s32.s32.u32.add d, a.b2, b.b1, 10", 14},
    {"vadd.s32.s32.s32.sat d, 0x7fffffff, 1", 0x7fffffff}, {"vsub.u32.u32.u32.sat d, 1, 2", 0},
    {AB "vsub.s32.u32.u32 d.h1, a.b0, b.b1, 0x12345678", 0xfffc5678},
    {AB "vadd.u32.u32.u32.sat d.b1, a.b2, b.b1, 0", 0xff00},
    {AB "vabsdiff.u32.s32.s32 d, a.b3, b.b3", 255}, {AB "vmin.s32.s32.s32.min d, a.h0, b.h0, 9", 9},
    {AB "vmax.u32.u32.u32.max d, a.h1, b.h1, 9", 0x80ff},
    {"vshl.u32.u32.u32.wrap d, 3, 33", 6},          {"vshl.u32.u32.u32.sat.clamp d, 3, 33", 0xffffffff},
    {"vshr.s32.s32.u32.clamp d, -8, 99", 0xffffffff}, {"vshr.u32.u32.u32.wrap.add d, 16, 2, 1", 5},
    {AB "vmad.s32.s32.u32 d, a.b2, b.b1, 1", 0xfffffffc}, {AB "vmad.s32.u32.u32 d, -a.b1, b.b1, 20", 10},
    {"vmad.u32.u32.u32.po.shr7 d, 16, 16, 127", 3}, {"vmad.u32.u32.u32.sat d, 65536, 65536, 0", 0xffffffff},
    {AB "vset.s32.s32.lt.add d, a, b, 5", 6},       {AB "vset.u32.u32.lt d, a, b", 0},
    {AB "vadd2.u32.u32.u32.sat d, a, b, 0", 0xffff0702}, {AB "vsub2.s32.s32.s32.sat d, a, b, 0", 0x8000fd00},
    {AB "vabsdiff2.u32.u32.u32.add d, a, b, 1", 0x01fd + 0x0300 + 1},
    {AB "vmin2.s32.s32.s32 d, a, b, 0", 0x80ff0201}, {AB "vmax2.u32.u32.u32 d.h0, a.h01, b, -1", 0xffff80ff},
    {"vavrg2.s32.s32.s32 d, 0xffff0001, 0xfffe0002, 0", 0xfffe0002}, {AB "vset2.u32.u32.gt d, a, b, 0", 0x10000},
    {AB "vadd4.u32.u32.u32 d, a, b, 0", 0xff010702}, {AB "vadd4.u32.u32.u32.sat d, a, b, 0", 0xffff0702},
    {AB "vsub4.s32.s32.s32.sat d, a, b, 0", 0x80fdfd00},
    {AB "vabsdiff4.u32.u32.u32.add d, a, b, 100", 1 + 253 + 3 + 100},
    {AB "vmin4.u32.u32.u32 d.b20, a, b.b4444, 0x55555555", 0x55015501},
    {AB "vmax4.s32.s32.s32 d, a, b, 0", 0x7f020501}, {AB "vavrg4.u32.u32.u32 d, a, b, 0", 0x80810401},
    {AB "vset4.u32.u32.ne.add d, a, b, 0", 3},

    /* The word `cell` starts as 10. */
    {"red.add.noftz.f16x2 cell[0], 1; red.add.noftz.f16x2 cell[0], 2; ld.u32 d, cell[0]", 0x42004200},
    {H(a, 1) "atom.add.noftz.f16 t, [cell], a; ld.u32 d, cell[0]", 11},
    {"atom.add.noftz.bf16 t, [cell + 2], 2; ld.u32 d, cell[0]", 0x4000000a},
    {"red.global.max.noftz.v2.f16 [cell], {-1, 1}; ld.u32 d, cell[0]", 0x3c00000a},
    {"atom.cas.b16 t, [cell], 10, 7; ld.u32 d, cell[0]", 7},
    {"atom.add.s32 d, cell[0], 5", 10},
    {"red.min.s32 cell[0], -1; ld.u32 d, cell[0]", 0xffffffff},
    {"red.max.u32 cell[0], -1; ld.u32 d, cell[0]", 0xffffffff},
    {"red.inc.u32 cell[0], 10; ld.u32 d, cell[0]", 0},  {"red.inc.u32 cell[0], 11; ld.u32 d, cell[0]", 11},
    {"red.dec.u32 cell[0], 4; ld.u32 d, cell[0]", 4},   {"red.dec.u32 cell[0], 10; ld.u32 d, cell[0]", 9},
    {"red.and.b32 cell[0], 6; red.or.b32 cell[0], 1; red.xor.b32 cell[0], 9; ld.u32 d, cell[0]", 10},
    {"atom.cas.b32 t, cell[0], 9, 1; ld.u32 d, cell[0]", 10},
    {"atom.cas.b32 t, cell[0], 10, 1; ld.u32 d, cell[0]", 1},
    {"atom.exch.b32 t, cell[0], 3; ld.u32 d, cell[0]", 3},
    {"red.add.f32 cell[0], " TINY32 "; ld.u32 d, cell[0]", 0},
    {"st.global.u8 [cell + 1], 0x80; ld.global.s8 d, [cell + 1]", 0xffffff80},
    {"st.global.v2.u16 [cell], {1, 2}; membar.gl; fence.sc.gpu; ld.volatile.u32 d, cell[0]", 0x20001},
};
/* clang-format on */

/* A predicate prevents constant folding, so each case is run both with and without one. */
static uint64_t result_of(const char *code, const char *predicate) {
    char *lines = text_of("%s", "");
    for (Span rest = span_literal(code); rest.at;) {
        Span line = span_cut(&rest, ";");
        lines = text_of("%s %s %.*s\n", lines, predicate, line.length, line.at);
    }
    const char *head = "[array.cell]\ntype = u32\nvalues = 10\n[array.out]\ntype = u64\nlength = "
                       "1\n[kernel]\ncode =\n setp.eq.u32 yes, %tid.x, 0\n";
    Trial probe = load_text(text_of("%s%s", head, lines), "");
    const Kernel *kernel = probe.scenario->launch.kernel;
    Type type = NO_TYPE;
    for (int reg = 0; reg < kernel->registers.count; reg++)
        if (span_equals(kernel->registers.items[reg].name, "d"))
            type = kernel->registers.items[reg].type;
    trial_free(&probe);
    Trial trial = run_text(
        text_of("%s%s st.global.b%d [out], d\n", head, lines, type_bytes(type) == 8 ? 64 : 32), "");
    uint64_t bits = element(&trial, "out", 0);
    trial_free(&trial);
    return bits;
}

START_TEST(opcode_gives_the_defined_bits) {
    ck_assert_msg(result_of(CASES[_i].code, "") == CASES[_i].bits, "%s gives %lx", CASES[_i].code,
                  (unsigned long)result_of(CASES[_i].code, ""));
    ck_assert_msg(result_of(CASES[_i].code, "@yes") == CASES[_i].bits, "predicated, %s gives %lx",
                  CASES[_i].code, (unsigned long)result_of(CASES[_i].code, "@yes"));
}
END_TEST

START_TEST(every_arithmetic_opcode_has_a_case) {
    for (int opcode = 0; opcode <= OP_red; opcode++) {
        bool found = OPCODES[opcode].types == SASS_ONLY;
        for (size_t i = 0; i < COUNT(CASES); i++) {
            const char *line = text_of("; %s", CASES[i].code);
            found |= strstr(line, text_of("; %s.", opcode_name((Opcode)opcode).text)) != NULL;
        }
        ck_assert_msg(found, "%s", OPCODES[opcode].name);
    }
}
END_TEST

/* Each case runs in one warp of 32, where a is 100 + the lane, and `odd` is true in the odd lanes.
 */
static const struct {
    const char *code;
    int lane;
    uint32_t value;
} ACROSS_LANES[] = {
    {"shfl.down.b32 d, a, 3", 28, 131},
    {"shfl.down.b32 d, a, 3", 29, 129},
    {"shfl.up.b32 d, a, 3", 2, 102},
    {"shfl.up.b32 d, a, 3", 3, 100},
    {"shfl.bfly.b32 d, a, 17", 1, 116},
    {"shfl.idx.b32 d, a, 37", 0, 105},
    {"shfl.sync.idx.b32 d, a, 1, 0x181f, -1", 20, 117}, /* segments of 8 */
    {"shfl.sync.down.b32 d, a, 4, 0x181f, -1", 12, 112},
    {"shfl.sync.up.b32 d, a, 4, 0x1800, -1", 12, 108},
    {"shfl.sync.up.b32 t|p, a, 4, 0x1800, -1\n selp.u32 d, 1, 0, p", 11, 0},
    {"@odd shfl.idx.b32 d, a, 0", 1, 0}, /* from an inactive lane */
    {"vote.ballot.b32 d, odd", 0, 0xaaaaaaaa},
    {"vote.sync.ballot.b32 d, !odd, 0xff", 0, 0x55},
    {"vote.all.pred p, odd\n selp.u32 d, 1, 0, p", 1, 0},
    {"vote.any.pred p, odd\n selp.u32 d, 1, 0, p", 0, 1},
    {"@odd vote.uni.pred p, odd\n selp.u32 d, 1, 0, p", 1, 1},
    {"@!odd exit\n activemask.b32 d", 1, 0xaaaaaaaa},
    {"and.b32 t, a, 3\n match.any.sync.b32 d, t, -1", 1, 0x22222222},
    {"match.all.sync.b32 d, a, -1", 1, 0},
    {"redux.sync.add.s32 d, a, -1", 5, 3200 + 496},
    {"redux.sync.max.u32 d, a, 0xf", 0, 103},
    {"bar.red.popc.u32 d, 0, odd", 0, 16},
    {"bar.red.and.pred p, 0, odd\n selp.u32 d, 1, 0, p", 1, 0},
    {"bar.red.or.pred p, 0, odd\n selp.u32 d, 1, 0, p", 0, 1},
    {"atom.add.u32 d, out[32], 2", 31, 62},            /* lowest lane first */
    {"st.u32 out[32], a\n ld.u32 d, out[32]", 0, 131}, /* the highest lane's store wins */
    /* Each lane adds the least subnormal. The PTX ISA flushes it in global memory, but not in
       shared. */
    {"red.global.add.f32 [out + 128], 0f00000001\n ld.u32 d, out[32]", 0, 0},
    {".shared .b32 s[1]\n red.shared.add.f32 [s], 0f00000001\n ld.shared.u32 d, [s]", 0, 32},
    {"mov.u32 d, %lanemask_lt", 4, 15},
    {"add.f32 t, %tid.x, 0.5\n cvt.s32.f32 d, t", 7, 7},
    {"mov.u32 t, %clock\n nanosleep.u32 9\n prefetch.global.L2 [out]\n bar.warp.sync -1\n sub.u32 "
     "d, %clock, t",
     0, 4},
};

START_TEST(instruction_across_lanes_gives_the_defined_value) {
    Trial trial = run_text(text_of("[array.out]\ntype = u32\nlength = 33\n[kernel]\nthreads = "
                                   "32\ncode =\n add.s32 a, %%laneid, 100\n and.b32 bit, a, 1\n"
                                   " setp.ne.s32 odd, bit, 0\n %s\n st.u32 out[%%laneid], d\n",
                                   ACROSS_LANES[_i].code),
                           "");
    ck_assert_uint_eq(element(&trial, "out", ACROSS_LANES[_i].lane), ACROSS_LANES[_i].value);
    trial_free(&trial);
}
END_TEST

SUITE("arithmetic") {
    TEST_EACH(opcode_gives_the_defined_bits, CASES);
    TEST(every_arithmetic_opcode_has_a_case);
    TEST_EACH(instruction_across_lanes_gives_the_defined_value, ACROSS_LANES);
}
