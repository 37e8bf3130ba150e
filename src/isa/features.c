/* The compute capabilities here come from the "Target ISA Notes" of the PTX ISA. */
#include "isa/features.h"

#include "isa/matrices.h"
#include "isa/video.h"

static bool has_type(const Modifiers *modifiers, Type type) {
    return element_type(modifiers->type) == type || element_type(modifiers->second_type) == type;
}

/* The feature needed by an instruction that computes with f16, bf16, tf32 or packed 16-bit
 * integers. */
static Feature narrow_feature(const Instruction *instruction) {
    const Modifiers *modifiers = &instruction->modifiers;
    Opcode opcode = instruction->opcode;
    if (opcode == OP_ld || opcode == OP_st || opcode == OP_mov || opcode == OP_selp)
        return (Feature){0};
    if (has_type(modifiers, BF16) || has_type(modifiers, TF32))
        return (Feature){has_type(modifiers, BF16) ? "bf16" : "tf32", 80};
    if (has_type(modifiers, F16) && (opcode != OP_cvt || is_pair(modifiers->type)))
        return (Feature){"half-precision arithmetic", is_access(instruction) ? 60 : 53};
    return is_pair(modifiers->type) ? (Feature){"pairs of 16-bit integers", 90} : (Feature){0};
}

Feature feature_of(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_applypriority:
    case OP_discard:
    case OP_createpolicy_fractional:
    case OP_createpolicy_range:
    case OP_createpolicy_cvt: return (Feature){"policies for L2", 80};
    case OP_elect: return (Feature){"elect.sync", 90};
    case OP_griddepcontrol_wait:
    case OP_griddepcontrol_launch__dependents: return (Feature){"dependent launches", 90};
    case OP_cp_async_bulk:
    case OP_cp_async_bulk_commit__group:
    case OP_cp_async_bulk_wait__group:
    case OP_cp_async_bulk_prefetch:
    case OP_mbarrier_expect__tx:
    case OP_mbarrier_complete__tx:
    case OP_fence_proxy_async:
    case OP_fence_mbarrier__init: return (Feature){"bulk copies", 90};
    default: break;
    }
    if (instruction->effects & WARP_MATRIX)
        return (Feature){"tensor cores of this kind", matrix_min_compute_capability(instruction)};
    if (instruction->effects & ASYNC_COPY)
        return (Feature){"asynchronous copies", 80};
    if (instruction->effects & MBARRIER)
        return (Feature){"asynchronous barriers of this kind",
                         instruction->opcode == OP_mbarrier_try__wait ||
                                 instruction->modifiers.expects_bytes
                             ? 90
                             : 80};
    if (instruction->effects & CALLS)
        return (Feature){"recursion or pointers to functions", 20};
    if (instruction->effects & ORDERED_ACROSS_BLOCKS)
        return (Feature){"printf or malloc in a kernel", 20};
    if (instruction->effects & ARRIVES)
        return (Feature){"bar.arrive", 20};
    if (instruction->op_class == CLASS_TEXTURE)
        return (Feature){"texture objects", 30};
    if (is_video(instruction->opcode))
        return (Feature){"video instructions", video_ways(instruction->opcode) > 1 ? 30 : 20};
    return instruction->opcode == OP_cvt_pack ? (Feature){"cvt.pack", 72}
                                              : narrow_feature(instruction);
}

const char *feature_unmodelled(Span word) {
    static const char WARPGROUPS[] = "warpgroup matrices (wgmma)", CLUSTERS[] = "block clusters",
                      TENSORS[] = "tensor copies and bulk reductions (TMA)";
    /* clang-format off */
    static const struct { const char *part, *feature; } PARTS[] = {
        {"wgmma", WARPGROUPS}, {"setmaxnreg", WARPGROUPS},
        {".tensor", TENSORS}, {"tensormap", TENSORS}, {"cp.reduce", TENSORS},
        {"barrier.cluster", CLUSTERS}, {"mapa", CLUSTERS}, {"getctarank", CLUSTERS},
        {"multicast", CLUSTERS}, {"shared::cluster.shared", CLUSTERS},
        {"st.async", CLUSTERS}, {"red.async", CLUSTERS},
        {"%cluster_", CLUSTERS}, {"%clusterid", CLUSTERS}, {"%nclusterid", CLUSTERS},
        {"%is_explicit_cluster", CLUSTERS}};
    /* clang-format on */
    for (size_t i = 0; i < COUNT(PARTS); i++)
        if (span_find(word, PARTS[i].part))
            return PARTS[i].feature;
    return NULL;
}
