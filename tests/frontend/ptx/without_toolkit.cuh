// What course.cu needs when clang compiles it without the toolkit's headers.
#ifndef __NVCC__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(n) __attribute__((launch_bounds(n)))
#include <__clang_cuda_builtin_vars.h>

#define UNARY(T, name) __device__ T name(T) __asm__("__nv_" #name);
#define BINARY(T, name) __device__ T name(T, T) __asm__("__nv_" #name);
UNARY(float, expf) UNARY(float, logf) UNARY(float, sinf) UNARY(float, tanhf) UNARY(float, sqrtf)
UNARY(double, exp) UNARY(double, log) UNARY(double, sin) UNARY(double, cos) UNARY(double, cbrt)
UNARY(double, erf) UNARY(double, sqrt) BINARY(double, pow)
BINARY(float, fmaxf) BINARY(float, powf) BINARY(float, atan2f) BINARY(float, fmodf)

#define __shfl_xor_sync(members, x, gap) __nvvm_shfl_sync_bfly_f32(members, x, gap, 31)
#define __ballot_sync __nvvm_vote_ballot_sync
#define __popc __builtin_popcount
#define __clz __builtin_clz
#define __syncthreads_count __nvvm_bar0_popc
#define __threadfence_block __nvvm_membar_cta
#define atomicAdd __nvvm_atom_add_gen_i
#define atomicCAS __nvvm_atom_cas_gen_i
#define atomicExch __nvvm_atom_xchg_gen_i
#endif
