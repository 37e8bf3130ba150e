// A kernel for each function of the maths library, each intrinsic and each kind of control flow.
// All take words, and store words. The tests run each as PTX and as machine code.
// A name starts with the type of its results, or with "of" and that of its operands.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda/std/type_traits>
#include <mma.h>
#include <stdio.h>

typedef unsigned long long u64;
typedef long long s64;
template <class T> __device__ T get(const u64 *in, int which) {
    return *(const T *)&in[(which * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x];
}
template <class T> __device__ void put(u64 *out, T value) {
    u64 bits = 0;
    memcpy(&bits, &value, sizeof value);
    out[blockIdx.x * blockDim.x + threadIdx.x] = bits;
}
#define KERNEL(name, T, ...) \
    extern "C" __global__ void name(const u64 *in, u64 *out) { \
        [[maybe_unused]] T a = get<T>(in, 0), b = get<T>(in, 1), c = get<T>(in, 2); \
        put(out, __VA_ARGS__); \
    }
#define F(name, ...) KERNEL(f32_##name, float, (float)(__VA_ARGS__))
#define D(name, ...) KERNEL(f64_##name, double, (double)(__VA_ARGS__))
#define REAL1(name) F(name, name##f(a)) D(name, name(a))
#define REAL2(name) F(name, name##f(a, b)) D(name, name(a, b))
#define FROM_F(name, ...) KERNEL(of32_##name, float, __VA_ARGS__)
#define FROM_D(name, ...) KERNEL(of64_##name, double, __VA_ARGS__)
#define ROUNDED(K, name, ...) K(name##_rn, __##name##_rn(__VA_ARGS__)) K(name##_rz, __##name##_rz(__VA_ARGS__)) \
    K(name##_ru, __##name##_ru(__VA_ARGS__)) K(name##_rd, __##name##_rd(__VA_ARGS__))
#define I(name, ...) KERNEL(int_##name, int, __VA_ARGS__)
#define U(name, ...) KERNEL(int_##name, unsigned, __VA_ARGS__)
#define L(name, ...) KERNEL(int_##name, s64, __VA_ARGS__)
#define UL(name, ...) KERNEL(int_##name, u64, __VA_ARGS__)
#define H(name, ...) KERNEL(f16_##name, __half, __VA_ARGS__)
#define H2(name, ...) KERNEL(f16_##name, __half2, __VA_ARGS__)
#define B(name, ...) KERNEL(b16_##name, __nv_bfloat16, __VA_ARGS__)
#define B2(name, ...) KERNEL(b16_##name, __nv_bfloat162, __VA_ARGS__)

REAL1(sqrt) REAL1(rsqrt) REAL1(cbrt) REAL1(rcbrt) REAL1(exp) REAL1(exp2) REAL1(exp10) REAL1(expm1)
REAL1(log) REAL1(log2) REAL1(log10) REAL1(log1p) REAL1(logb)
REAL1(sinpi) REAL1(cospi) REAL1(asin) REAL1(acos) REAL1(atan) REAL1(sinh) REAL1(cosh) REAL1(tanh)
REAL1(asinh) REAL1(acosh) REAL1(atanh) REAL1(erf) REAL1(erfc) REAL1(erfinv) REAL1(erfcinv) REAL1(erfcx)
REAL1(normcdf) REAL1(normcdfinv) REAL1(tgamma) REAL1(lgamma) REAL1(j0) REAL1(y1) REAL1(cyl_bessel_i0)
REAL1(floor) REAL1(ceil) REAL1(trunc) REAL1(round) REAL1(rint) REAL1(fabs)
D(sin, sin(a)) D(cos, cos(a)) D(tan, tan(a))
#ifndef FAST // then their error is absolute, and grows with the angle
F(sin, sinf(a)) F(cos, cosf(a)) F(tan, tanf(a))
#endif
REAL2(pow) REAL2(atan2) REAL2(hypot) REAL2(rhypot) REAL2(fmod) REAL2(remainder) REAL2(fmin) REAL2(fmax)
REAL2(fdim) REAL2(copysign) REAL2(nextafter)
F(divide, a / b) D(divide, a / b) F(inverse, 1 / a) D(inverse, 1 / a) F(negate, -a) D(negate, -a)
F(ldexp, ldexpf(a, __float_as_int(b) >> 23)) D(ldexp, ldexp(a, __double2hiint(b) >> 20))
F(norm3d, norm3df(a, b, c)) D(norm3d, norm3d(a, b, c)) F(saturate, __saturatef(a + b))
F(signs, fmaf(-fabsf(a), b, -c)) D(signs, fma(-fabs(a), b, -c)) F(scaled, __fmul_rn(a, b) * 4)
F(choose, a < b ? c : a >= c || b != c ? b : -a) D(choose, a < b ? c : a >= c || b != c ? b : -a)
F(step, a > b ? 1.f : 0.f) F(clamp, fminf(fmaxf(a, b), c))
ROUNDED(FROM_F, fadd, a, b) ROUNDED(FROM_F, fmul, a, b) ROUNDED(FROM_F, fmaf, a, b, c)
ROUNDED(F, fdiv, a, b) ROUNDED(F, frcp, a) ROUNDED(F, fsqrt, a)
ROUNDED(D, dadd, a, b) ROUNDED(D, dmul, a, b) ROUNDED(D, fma, a, b, c)
ROUNDED(D, ddiv, a, b) ROUNDED(D, drcp, a) ROUNDED(D, dsqrt, a)
F(fast_exp, __expf(a)) F(fast_log, __logf(a)) F(fast_divide, __fdividef(a, b)) F(fast_rsqrt, __frsqrt_rn(a))
F(fast_sin, 2 + __sinf(fmodf(a, 3))) F(fast_cos, 2 + __cosf(fmodf(a, 3)))
ROUNDED(FROM_F, float2int, a) ROUNDED(FROM_F, float2uint, a) ROUNDED(FROM_F, float2ll, a) ROUNDED(FROM_F, float2half, a)
ROUNDED(FROM_D, double2int, a) ROUNDED(FROM_D, double2ull, a) ROUNDED(FROM_D, double2float, a)
ROUNDED(I, int2float, a) ROUNDED(U, uint2float, a) ROUNDED(L, ll2float, a) ROUNDED(UL, ull2double, a)
FROM_F(ilogb, ilogbf(a)) FROM_D(ilogb, ilogb(a)) FROM_F(lround, llroundf(a)) FROM_D(lround, llround(a))
FROM_F(kind, isnan(a) + 2 * isinf(a) + 4 * signbit(a) + 8 * isfinite(b))
FROM_D(kind, isnan(a) + 2 * isinf(a) + 4 * signbit(a) + 8 * isfinite(b))
FROM_F(to_short, (short)fminf(fmaxf(a, -999), 999)) FROM_F(to_byte, (unsigned char)fminf(fabsf(a), 255))
FROM_F(to_halves, __floats2half2_rn(a, b)) FROM_F(to_bfloats, __floats2bfloat162_rn(a, b))
FROM_F(to_bfloat, __float2bfloat16(a)) FROM_D(to_half, __double2half(a)) KERNEL(f64_widen, float, (double)a)

I(divide, b && b != -1 ? a / b : 0) I(remainder, b && b != -1 ? a % b : 0) U(udivide, b ? a / b + a % b : 0)
L(ldivide, b && b != -1 ? a / b : 0) L(lremainder, b && b != -1 ? a % b : 0) UL(uldivide, b ? a / b ^ a % b : 0)
I(by_constants, a / 7 + b % 10 + c / 16) UL(long_by_constant, a / 1000) L(signed_by_constant, a / 12 + b % 64)
U(sums, a - b + c * 5 - (a << 3)) UL(long_sums, a - b + c * 8 - (a << 35) + 0x123456789) UL(long_negate, -a - b)
U(high, __umulhi(a, b) + c) I(signed_high, __mulhi(a, b)) UL(long_product, a * b + c) UL(long_high, __umul64hi(a, b))
L(long_signed_high, __mul64hi(a, b)) I(wide, (s64)a * b - c) U(uwide, (u64)a * b + c) I(mul24, __mul24(a, b) ^ __umul24(b, c))
UL(int128, (u64)((((unsigned __int128)a << 64 | b) * c - a) >> 50))
I(extremes, max(min(a, b), c) ^ abs(a)) U(uextremes, max(min(a, b), c)) L(long_extremes, max(min(a, b), c) ^ llabs(a))
UL(ulong_extremes, max(min(a, b), c)) I(sad, __sad(a, b, c) ^ __usad(a, c, b)) I(halving, __hadd(a, b) ^ __urhadd(b, c))
U(shifts, a << (b & 31) ^ a >> (c & 31) ^ (int)b >> (a & 31)) UL(long_shifts, a << (b & 63) ^ a >> (c & 63) ^ (s64)b >> (a & 63))
U(funnels, __funnelshift_l(a, b, c) + __funnelshift_r(a, b, c) * 3 + __funnelshift_lc(a, b, c & 63) * 5 + __funnelshift_rc(a, b, c & 63) * 7)
U(counts, __popc(a) | __clz(b) << 8 | __ffs(c) << 16) UL(long_counts, __popcll(a) | __clzll(b) << 8 | __ffsll(c) << 16)
U(reverse, __brev(a)) UL(long_reverse, __brevll(a)) U(permute, __byte_perm(a, b, c)) U(logic, (a & ~b | c) ^ (a | 0xf0f0))
U(fields, (a >> 5 & 0x7f) + ((int)(b << 7) >> 20) + (short)c + (signed char)(a >> 8)) U(nth_bit, __fns(a, b & 31, c & 3))
I(dots, __dp4a(a, b, c) ^ __dp4a((unsigned)b, (unsigned)c, (unsigned)a) ^ __dp2a_lo(a, b, c) * 3 ^ __dp2a_hi(a, c, b) * 5)
U(video4, __vadd4(a, b) ^ __vabsdiffu4(b, c) ^ __vmaxs4(a, c) ^ __vsadu4(a, b) ^ __vcmpgtu4(a, c))
U(video2, __vadd2(a, b) ^ __vsubss2(b, c) ^ __vminu2(a, c) ^ __vavgs2(a, b) ^ __vmaxs2(b, c))
L(comparisons, (a < b) + 2 * ((u64)b >= (u64)c) + 4 * (a == c) + 8 * ((int)a > (int)b != (b <= 7)))
I(narrow_to_float, (float)(short)a + (float)(unsigned char)(b >> 8) + (float)(unsigned short)(c >> 16)) I(to_double, (double)a + (unsigned)b)
I(to_half, __int2half_rn(a >> 12))

H(sum, __hadd_rn(a, __hneg(b))) H(product, __hmul_rn(__habs(a), b)) H(fused, __hfma(a, b, c)) H(clamped, __hfma_sat(a, b, c))
H(divide, a / b) H(extremes, __hmax(__hmin(a, b), c)) H(exp, hexp(a)) H(log, hlog(a)) H(sqrt, hsqrt(a)) H(floor, hfloor(a))
H(choose, a < b || a == c ? b : c) H(constants, __hfma(a, __float2half(1.5f), __float2half(-0.3f)))
H2(sums, __hadd2_rn(a, __hneg2(b))) H2(products, __hmul2_rn(a, __lowhigh2highlow(b))) H2(fused_pairs, __hfma2(a, __high2half2(b), __low2half2(c)))
H2(pair_extremes, __hmax2(__hmin2(a, b), c)) H2(flags, __hgt2(a, b)) H2(both, __hble2(a, b) ? a : c) H2(exp2s, h2exp2(a))
H2(pair_constants, __hfma2(a, __floats2half2_rn(2, -0.5f), b))
KERNEL(int_half_mask, __half2, __hlt2_mask(a, b)) KERNEL(f32_of_halves, __half2, __low2float(a) - __high2float(b))
KERNEL(int_of_half, __half, __half2int_rz(a))
#if __CUDA_ARCH__ >= 800
B(sum, __hadd_rn(a, b)) B(fused, __hfma(a, b, c)) B(choose, a < b ? b : c) B2(fused_pairs, __hfma2(a, b, __hneg2(c)))
B2(products, __hmul2_rn(a, b)) B2(extremes, __hmax2(a, b))
H2(relu, __hfma2_relu(a, b, c)) H2(nan_extremes, __hmax2_nan(a, b))
U(reductions, __reduce_add_sync(~0u, a) ^ __reduce_min_sync(~0u, (int)b) ^ __reduce_or_sync(~0u, c & a & b) ^ __reduce_max_sync(~0u, c))
#endif

U(shuffles, __shfl_sync(~0u, a, b) + __shfl_up_sync(~0u, b, 3, 8) * 3 + __shfl_down_sync(~0u, c, 5) * 5 + __shfl_xor_sync(~0u, a, 9, 16) * 7)
U(votes, __ballot_sync(~0u, a & 1) + __any_sync(~0u, b < 99) + 2 * __all_sync(~0u, c > 9) + 4 * __uni_sync(~0u, a > 1) + __activemask())
__device__ unsigned matches(unsigned a, u64 b) {
    int same;
    return __match_any_sync(~0u, a & 3) ^ __match_any_sync(~0u, b & 1ull << 40) * 3 ^ __match_all_sync(~0u, a > 0, &same) + same;
}
UL(matches, matches(a, b))
U(barriers, __syncthreads_count(a & 1) + 256 * __syncthreads_or(b < 99) + 512 * __syncthreads_and(c != 5))

__device__ unsigned sides(unsigned a, unsigned b) {
    unsigned odd = __ballot_sync(~0u, a & 1);
    if (a & 1)
        b = __shfl_sync(odd, b, __ffs(odd) - 1) + __ballot_sync(odd, b & 2);
    else
        for (unsigned i = 0; i < (a & 6); i++)
            b = b * 3 + i;
    __syncwarp();
    return b + __shfl_xor_sync(~0u, b, 1);
}
U(sides, sides(a, b))
__device__ unsigned loops(unsigned a, unsigned b, unsigned c) {
    for (unsigned i = 0; i < (a & 15); i++) {
        if ((b >> i & 3) == 0)
            continue;
        for (unsigned j = 0; j < (c & 7); j++)
            if (((b += j * a) & 31) == 7)
                return b;
        if ((c = c * 5 + b) % 11 == 0)
            break;
    }
    return b ^ c;
}
U(loops, loops(a, b, c))
__device__ unsigned cases(unsigned a, unsigned b, unsigned c) {
    switch (a % 9) {
    case 0: return b / (c | 1);
    case 1: b = __brev(b);
    case 2: return b * b;
    case 3: return __popc(b) + c;
    case 4: return sqrtf(b >> 10);
    case 5: return c % (b | 1);
    case 6: return b ^ c >> 3;
    case 7: return loops(c, b, a);
    }
    return a;
}
U(cases, cases(a, b, c))
__device__ __noinline__ unsigned apart(unsigned a, unsigned b) { return a & 4 ? loops(a, b, ~a) : a + b; }
U(calls, a & 1 ? apart(b, c) : apart(apart(c, a), b) + 1)
__device__ unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + 3 * fibonacci(n - 2); }
U(recursion, fibonacci(a % 7))
__device__ __noinline__ unsigned twice(unsigned a, unsigned b) { return 2 * a + b; }
__device__ unsigned (*const choices[])(unsigned, unsigned) = {apart, twice};
U(pointers, choices[a & 1](b, c))
__device__ unsigned local_array(unsigned a, unsigned b) {
    unsigned short table[24];
    for (int i = 0; i < 24; i++)
        table[i] = a * i;
    table[b % 24] = 7;
    return table[a % 24] + table[(a >> 8) % 24];
}
U(local_array, local_array(a, b))
__constant__ short weights[8] = {3, -1, 4, 1, -5, 9, 2, 6};
__constant__ double ratios[3] = {0.5, 1.25, -3};
__device__ int table[4] = {7, 8, 9, 10};
U(variables, weights[a & 7] + weights[4] * table[b & 3] + (int)(ratios[c % 3] * ratios[1] * 16))
__device__ __noinline__ unsigned through(unsigned *anywhere, unsigned a) { return *anywhere += a; }
__device__ unsigned generic(u64 *out, unsigned a, unsigned b) {
    __shared__ unsigned cells[128];
    unsigned own[2] = {a, b}, *mine = (unsigned *)&out[blockIdx.x * blockDim.x + threadIdx.x];
    *mine = cells[threadIdx.x] = b;
    unsigned *chosen = a & 1 ? &cells[threadIdx.x] : a & 2 ? &own[a >> 2 & 1] : mine;
    return through(chosen, a) + own[0] + cells[threadIdx.x] + __isShared(chosen) + 2 * __isGlobal(chosen);
}
U(generic, generic(out, a, b))
__device__ u64 atomics(unsigned a, unsigned b) {
    __shared__ unsigned words[8];
    __shared__ u64 total;
    __shared__ float real;
    __shared__ double precise;
    words[threadIdx.x & 7] = total = real = precise = 0;
    __syncthreads();
    atomicAdd(&words[0], a), atomicMax((int *)&words[1], b), atomicOr(&words[2], a & b), atomicXor(&words[3], a);
    atomicInc(&words[4], 9), atomicAdd(&words[5 + (a & 1)], 1), atomicCAS(&words[7], 0, 5), atomicAdd(&total, (u64)a << 9);
    atomicAdd(&real, a & 15), atomicAdd(&precise, b);
    __syncthreads();
    return words[threadIdx.x & 7] + total + (u64)real + (u64)precise;
}
U(atomics, atomics(a, b))
extern "C" __global__ void int_global_atomics(const u64 *in, u64 *out) {
    u64 a = get<u64>(in, 0);
    atomicAdd(out, a), atomicMin((s64 *)out + 1, a), atomicAdd((float *)(out + 2), a & 15), atomicAdd((double *)out + 3, a & 255);
    atomicAdd((unsigned *)(out + 4), 1), atomicDec((unsigned *)(out + 5), 1000), atomicAnd((unsigned *)(out + 6), a);
    atomicCAS(out + 7, 0, 99), atomicExch((unsigned *)(out + 8), 3), atomicAdd((__half2 *)(out + 9), __floats2half2_rn(1, 2));
    atomicAdd((__half *)(out + 10) + (a & 1), __float2half(1)), atomicMax((int *)(out + 11), a);
    __threadfence();
    out[16 + atomicAdd((unsigned *)(out + 12), 1) % 64] = 1;
}
extern "C" __global__ void int_lock(const u64 *in, u64 *out) {
    while (atomicCAS((unsigned *)out, 0, 1))
        __nanosleep(20);
    *(volatile u64 *)(out + 1) += get<u64>(in, 0);
    __threadfence();
    atomicExch((unsigned *)out, 0);
}
extern "C" __global__ __launch_bounds__(1024, 2) void int_spills(const u64 *in, u64 *out) {
    u64 values[24], sum = 0;
    for (int i = 0; i < 24; i++)
        values[i] = ((const volatile u64 *)in)[threadIdx.x + i];
    for (int round = 0; round < (in[0] & 3) + 2; round++)
        for (int i = 0; i < 24; i++)
            sum += values[i] = values[i] * sum + values[(i + 7) % 24];
    put(out, sum);
}
extern "C" __global__ void int_uniform(const u64 *in, u64 *out) {
    extern __shared__ uint4 quads[];
    u64 sum = 0;
    for (unsigned i = blockIdx.x; i < gridDim.x * 5; i += 2)
        sum += in[(i * blockDim.x / 7 ^ __popc(i) ^ __brev(i) >> 28) % 97 + threadIdx.x] >> (i > 3 && gridDim.y < i ? i & 7 : __clz(i));
    quads[threadIdx.x] = ((const uint4 *)in)[threadIdx.x];
    __syncthreads();
    put(out, sum + quads[threadIdx.x ^ 5].z + ((const signed char *)quads)[threadIdx.x]);
}

// Tensor cores. The factors are small whole numbers, so that the order of the sums does not matter.
template <class Factor, class Sum, int M, int N, int K, class Layout, class Stored = Factor>
__device__ void product(const u64 *in, u64 *out) {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) Stored a[32 * 16], b[32 * 16];
    for (int i = threadIdx.x; i < 32 * 16; i += blockDim.x)
        a[i] = (float)(in[i % 300] % 7), b[i] = (float)(in[i % 301] / 7 % 5);
    __syncthreads();
    fragment<matrix_a, M, N, K, Factor, Layout> left;
    fragment<matrix_b, M, N, K, Factor, Layout> right;
    fragment<accumulator, M, N, K, Sum> sums;
    fill_fragment(sums, (Sum)2.f);
    load_matrix_sync(left, a, cuda::std::is_same_v<Layout, row_major> ? 16 : 32);
    load_matrix_sync(right, b, cuda::std::is_same_v<Layout, row_major> ? 32 : 16);
    mma_sync(sums, left, right, sums);
    store_matrix_sync((Sum *)out, sums, N, mem_row_major);
}
#define PRODUCT(name, ...) \
    extern "C" __global__ void int_wmma_##name(const u64 *in, u64 *out) { product<__VA_ARGS__>(in, out); }
#define ROWS nvcuda::wmma::row_major
#define COLUMNS nvcuda::wmma::col_major
PRODUCT(rows, __half, float, 16, 16, 16, ROWS) PRODUCT(columns, __half, __half, 16, 16, 16, COLUMNS)
PRODUCT(tall, __half, float, 32, 8, 16, COLUMNS) PRODUCT(wide, __half, __half, 8, 32, 16, ROWS)
#if __CUDA_ARCH__ >= 750
PRODUCT(bytes, signed char, int, 16, 16, 16, ROWS)
#endif
#if __CUDA_ARCH__ >= 800
PRODUCT(bfloats, __nv_bfloat16, float, 16, 16, 16, ROWS) PRODUCT(doubles, double, double, 8, 8, 4, ROWS)
PRODUCT(tf32, nvcuda::wmma::precision::tf32, float, 16, 16, 8, COLUMNS, float)
#endif

__device__ unsigned small_halves(unsigned bits) { return bits & 0x84008400 | 0x40004000; }
#define MMA(name, outputs, text) \
    extern "C" __global__ void int_mma_##name(const u64 *in, u64 *out) { \
        unsigned r[8], a = get<unsigned>(in, 0), b = get<unsigned>(in, 1); \
        for (int i = 0; i < 8; i++) \
            r[i] = 0; \
        asm(text : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]), "+r"(r[4]), "+r"(r[5]), "+r"(r[6]), "+r"(r[7]) \
            : "r"(small_halves(a)), "r"(small_halves(b)), "r"(small_halves(a >> 1)), "r"(small_halves(b >> 1))); \
        u64 sum = 0; \
        for (int i = 0; i < outputs; i++) \
            sum = sum * 1000003 + r[i]; \
        put(out, sum); \
    }
#define EIGHT "{%0,%1,%2,%3,%4,%5,%6,%7}"
#define FOUR "{%0,%1,%2,%3}"
MMA(quads, 8, "mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32 " EIGHT ", {%8,%9}, {%10,%11}, " EIGHT ";")
MMA(half_quads, 4, "mma.sync.aligned.m8n8k4.col.row.f16.f16.f16.f16 " FOUR ", {%8,%9}, {%10,%11}, " FOUR ";")
#if __CUDA_ARCH__ >= 750
MMA(k8, 4, "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 " FOUR ", {%8,%9}, {%10}, " FOUR ";")
MMA(bytes, 2, "mma.sync.aligned.m8n8k16.row.col.satfinite.s32.s8.u8.s32 {%0,%1}, {%8}, {%10}, {%0,%1};")
MMA(transpose, 1, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %8;")
#endif
#if __CUDA_ARCH__ >= 800
MMA(k16, 2, "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%8,%9,%10,%11}, {%10,%8}, {%0,%1};")
MMA(k32, 4, "mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32 " FOUR ", {%8,%9,%10,%11}, {%10,%8}, " FOUR ";")
MMA(k4, 4, "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 " FOUR ", {%8,%9}, {%10}, " FOUR ";")
MMA(to_tf32, 1, "cvt.rna.tf32.f32 %0, %8;")

extern "C" __global__ void int_copies(const u64 *in, u64 *out) {
    __shared__ __align__(16) u64 cells[3][128];
    unsigned to = __cvta_generic_to_shared(&cells[0][2 * threadIdx.x]), size = get<unsigned>(in, 0) & 12;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16; cp.async.commit_group;"
                 "cp.async.ca.shared.global [%0+1024], [%1], 16, %2; cp.async.commit_group;"
                 "cp.async.ca.shared.global [%0+2048], [%1+8], 8, %3; cp.async.wait_group 1;"
                 : : "r"(to), "l"(in + 2 * threadIdx.x), "r"(size), "r"(size & 8) : "memory");
    u64 first = cells[0][2 * threadIdx.x + 1];
    asm volatile("cp.async.wait_all;" : : : "memory");
    put(out, first + cells[1][2 * threadIdx.x] * 3 + cells[1][2 * threadIdx.x + 1] * 5 + cells[2][2 * threadIdx.x] * 7);
}

extern "C" __global__ void int_mbarrier(const u64 *in, u64 *out) {
    __shared__ u64 barrier, cells[64];
    unsigned at = __cvta_generic_to_shared(&barrier);
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" : : "r"(at), "r"(blockDim.x));
    __syncthreads();
    u64 sum = 0;
    for (int round = 0; round < 4; round++) {
        if (round % 2 == 0)
            cells[threadIdx.x] = get<u64>(in, round / 2);
        else
            sum += cells[63 - threadIdx.x];
        asm volatile("{ .reg .b64 token; .reg .pred done; mbarrier.arrive.shared.b64 token, [%0];"
                     "again: mbarrier.test_wait.shared.b64 done, [%0], token; @!done bra again; }" : : "r"(at) : "memory");
    }
    put(out, sum);
}

extern "C" __global__ void int_hints(const u64 *in, u64 *out) {
    u64 often, range, value;
    asm("createpolicy.fractional.L2::evict_last.L2::evict_unchanged.b64 %0, 0.5;" : "=l"(often));
    asm("createpolicy.range.L2::evict_first.b64 %0, [%1], 256, 1024;" : "=l"(range) : "l"(in));
    asm volatile("prefetchu.L1 [%0]; applypriority.global.L2::evict_normal [%0], 128;" : : "l"(in));
    asm volatile("ld.global.L2::cache_hint.b64 %0, [%1], %2;" : "=l"(value) : "l"(in + threadIdx.x), "l"(often));
    __prof_trigger(3);
    asm volatile("st.global.L2::cache_hint.b64 [%0], %1, %2;"
                 : : "l"(out + blockIdx.x * blockDim.x + threadIdx.x), "l"(value), "l"(range) : "memory");
}

extern "C" __global__ void int_tiles(const u64 *in, u64 *out) {
    namespace cg = cooperative_groups;
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    unsigned a = get<unsigned>(in, 0);
    put(out, cg::invoke_one_broadcast(tile, [&] { return a; }) + __reduce_add_sync(0xffff << (threadIdx.x & 16), a));
}
#endif

#if __CUDA_ARCH__ >= 900
// Every thread copies for itself, after it has arrived. Then one copies the block's results out.
extern "C" __global__ void int_bulk_copies(const u64 *in, u64 *out) {
    __shared__ __align__(16) u64 cells[128], sums[64], barrier;
    unsigned at = __cvta_generic_to_shared(&barrier);
    cudaGridDependencySynchronize();
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 64; fence.proxy.async;" : : "r"(at));
    __syncthreads();
    asm volatile("{ .reg .pred done; mbarrier.arrive.expect_tx.shared.b64 _, [%0], 16;"
                 "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 16, [%0];"
                 "again: mbarrier.try_wait.parity.shared.b64 done, [%0], 0; @!done bra again; }"
                 : : "r"(at), "r"((unsigned)__cvta_generic_to_shared(cells + 2 * threadIdx.x)), "l"(in + 4 * threadIdx.x) : "memory");
    sums[threadIdx.x] = cells[threadIdx.x] + 3 * cells[127 - threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0)
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;"
                     "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
                     : : "l"(out + 64 * blockIdx.x), "r"((unsigned)__cvta_generic_to_shared(sums)) : "memory");
    cudaTriggerProgrammaticLaunchCompletion();
}

extern "C" __global__ void int_vector_atomics(const u64 *in, u64 *out) {
    float2 *cell = (float2 *)out + blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(cell, make_float2(threadIdx.x, 2));
    float2 old = atomicAdd(cell, make_float2(3, 4));
    atomicAdd((float4 *)(out + 256) + threadIdx.x, make_float4(old.x, old.y, 5, 6));
}
#endif

struct Table { u64 words[4090]; };
extern "C" __global__ void int_large_parameter(const u64 *in, u64 *out, const __grid_constant__ Table table) {
    put(out, table.words[get<unsigned>(in, 0) % 4000] + table.words[4089] + table.words[4089 - threadIdx.x] +
             table.words[4025 + threadIdx.x]);
}

__device__ u64 specials() {
    unsigned a, b, c, d, e;
    asm("mov.u32 %0, %%dynamic_smem_size; mov.u32 %1, %%lanemask_gt; mov.u32 %2, %%warpid; mov.u32 %3, %%nsmid; mov.u32 %4, %%smid;"
        : "=r"(a), "=r"(b), "=r"(c), "=r"(d), "=r"(e));
    return (u64)b << 32 | a << 16 | c << 12 | d << 4 | e + gridDim.z + blockDim.y + threadIdx.z + blockIdx.y;
}
U(specials, specials())
__device__ __noinline__ int look_up(const short *anywhere, unsigned at) { return anywhere[at & 3] + __isConstant(anywhere); }
U(generic_constant, look_up(a & 1 ? weights + 2 : (const short *)in, b))
extern "C" __global__ void int_parameter_address(const __grid_constant__ u64 *const in, u64 *out) {
    put(out, (int)(look_up((const short *)&in, 1) - (short)((u64)in >> 16) + *in));
}
extern "C" __global__ void int_heap(const u64 *in, u64 *out) {
    u64 *cell = (u64 *)malloc(16);
    *(volatile u64 *)cell = get<u64>(in, 0);
    if (threadIdx.x % 40 == 3)
        printf("%d has %llx\n", threadIdx.x, *cell);
    put(out, *(volatile u64 *)cell);
    free(cell);
}
extern "C" __global__ void int_groups(const u64 *in, u64 *out) {
    namespace cg = cooperative_groups;
    __shared__ cg::block_tile_memory<64> scratch;
    auto tile = cg::tiled_partition<64>(cg::this_thread_block(scratch));
    unsigned a = get<unsigned>(in, 0), sum = cg::reduce(tile, a, cg::plus<unsigned>());
    if (a & 2)
        sum += cg::coalesced_threads().size() > 0;
    cg::this_grid().sync();
    put(out, sum + tile.shfl(a, 50));
}
// An index of bytes needs no scaling, so for sm_75 the address is the sum of two 64-bit registers.
extern "C" __global__ void int_bytes(const unsigned char *in, unsigned char *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + in[i + 2048];
}
