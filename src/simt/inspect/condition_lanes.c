/* A breakpoint in an inner loop is tested millions of times, so each node is computed for 32 lanes
 * in one loop, and && and || leave out their right side when no lane needs it. */
#include "simt/inspect/condition_lanes.h"

#include "simt/inspect/thread_frames.h"

#include <math.h>

typedef struct {
    const Warp *warp;
    int slice;
    uint32_t failed; /* the lanes that have no value */
} Evaluation;

typedef struct {
    uint64_t of[VREG_LANES];
} Numbers;

#define EACH_LANE(lane) for (int(lane) = 0; (lane) < VREG_LANES; (lane)++)

static void evaluate(Evaluation *run, const ConditionNode *node, uint32_t lanes, Numbers *out);

static uint64_t number_from_bits(const DebugMember *member, uint64_t bits) {
    Type type = member->type->scalar;
    return is_float(type) ? f64_bits(type_bits_to_double(type, bits)) : member_extend(member, bits);
}

INLINE void read_register(const Evaluation *run, const ConditionNode *node, Numbers *restrict out) {
    const RegisterFiles *files = &run->warp->files[run->slice];
    VregPair storage = run->warp->grid->code.registers[node->number].storage;
    const uint32_t *low = vreg_at(files, storage.low)->lane;
    Type type = node->member.type->scalar;
    if (type == S32 || type == U32) {
        uint64_t sign = type == S32 ? bit(31) : 0;
        EACH_LANE (lane)
            out->of[lane] = (low[lane] ^ sign) - sign;
    } else if (type == F32) {
        EACH_LANE (lane)
            out->of[lane] = f64_bits(as_f32(low[lane]));
    } else {
        EACH_LANE (lane)
            out->of[lane] = number_from_bits(&node->member, vreg_read_lane(files, storage, lane));
    }
}

static void read_memory(Evaluation *run, const DebugMember *member, uint32_t lanes, Numbers *out) {
    int bytes = member_bytes(member);
    EACH_BIT (lane, lanes) {
        uint64_t bits = 0;
        if (!thread_read_memory(run->warp, run->slice * VREG_LANES + lane, out->of[lane], bytes,
                                &bits))
            run->failed |= LANE_BIT[lane];
        out->of[lane] = number_from_bits(member, bits);
    }
}

INLINE void broadcast(Numbers *out, uint64_t value) {
    EACH_LANE (lane)
        out->of[lane] = value;
}

static int64_t coordinate(int64_t index, const int64_t size[3], int axis) {
    return (axis == 0 ? index : index / (axis == 1 ? size[0] : size[0] * size[1])) % size[axis];
}

/* Counts from the first lane's coordinates, since a division for each lane would be slow. */
static void read_thread_index(const Evaluation *run, int axis, Numbers *out) {
    const int64_t *size = run->warp->grid->launch->threads;
    int64_t first = warp_thread_index(run->warp, run->slice * VREG_LANES), at[3];
    for (int i = 0; i < 3; i++)
        at[i] = coordinate(first, size, i);
    EACH_LANE (lane) {
        out->of[lane] = (uint64_t)at[axis];
        for (int i = 0; i < 3 && ++at[i] == size[i]; i++)
            at[i] = 0;
    }
}

static int64_t uniform_builtin(const Warp *warp, int special) {
    const Launch *launch = warp->grid->launch;
    return special >= SPECIAL_CTAID_X
               ? coordinate(warp->block->index, launch->blocks, special - SPECIAL_CTAID_X)
           : special == SPECIAL_WARP_SZ  ? warp->grid->warp_size
           : special >= SPECIAL_NCTAID_X ? launch->blocks[special - SPECIAL_NCTAID_X]
                                         : launch->threads[special - SPECIAL_NTID_X];
}

static uint64_t convert(Type to, Type from, uint64_t value) {
    if (!is_float(to))
        return extend(to, is_float(from)
                              ? type_number_to_bits(to, (Number){.real = as_f64(value)}, true)
                              : value);
    double real = is_float(from)    ? as_f64(value)
                  : is_signed(from) ? (double)(int64_t)value
                                    : (double)value;
    return f64_bits(to == F32 ? (float)real : real);
}

static double real_result(NodeKind kind, double a, double b) {
    return kind == NODE_ADD        ? a + b
           : kind == NODE_SUBTRACT ? a - b
           : kind == NODE_MULTIPLY ? a * b
                                   : a / b;
}

static uint64_t divide(const ConditionNode *node, uint64_t a, uint64_t b) {
    bool wants_quotient = node->kind == NODE_DIVIDE;
    if (!is_signed(node->type))
        return wants_quotient ? a / b : a % b;
    if (b == UINT64_MAX) /* the least number cannot be divided by -1 */
        return wants_quotient ? -a : 0;
    return (uint64_t)(wants_quotient ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
}

static uint64_t integer_result(const ConditionNode *node, uint64_t a, uint64_t b) {
    switch (node->kind) {
    case NODE_ADD: return a + b;
    case NODE_SUBTRACT: return a - b;
    case NODE_MULTIPLY: return a * b;
    case NODE_BIT_OR: return a | b;
    case NODE_BIT_XOR: return a ^ b;
    case NODE_BIT_AND: return a & b;
    case NODE_SHIFT_LEFT: return b < 64 ? a << b : 0;
    case NODE_SHIFT_RIGHT:
        return is_signed(node->type) ? (uint64_t)((int64_t)a >> MIN(b, 63)) : b < 64 ? a >> b : 0;
    default: return divide(node, a, b);
    }
}

static void compute(Evaluation *run, const ConditionNode *node, uint32_t lanes, Numbers *out) {
    Numbers right;
    evaluate(run, node->operands[0], lanes, out);
    evaluate(run, node->operands[1], lanes, &right);
    EACH_BIT (lane, lanes) {
        uint64_t a = out->of[lane], b = right.of[lane];
        if (is_float(node->type))
            out->of[lane] =
                convert(node->type, F64, f64_bits(real_result(node->kind, as_f64(a), as_f64(b))));
        else if (!b && (node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER))
            run->failed |= LANE_BIT[lane];
        else
            out->of[lane] = extend(node->type, integer_result(node, a, b));
    }
}

/* The lanes in which the left operand is less than, equal to, or greater than the right one. A NaN
 * is none of these. */
typedef struct {
    uint32_t less, equal, greater;
} Order;

#define FIND_ORDER(Value, a, b)                                                                    \
    EACH_LANE (lane) {                                                                             \
        Value x = (a), y = (b);                                                                    \
        order.less |= LANE_BIT[lane] & -(uint32_t)(x < y);                                         \
        order.equal |= LANE_BIT[lane] & -(uint32_t)(x == y);                                       \
        order.greater |= LANE_BIT[lane] & -(uint32_t)(x > y);                                      \
    }

VECTORIZED static Order find_order(Type type, const Numbers *left, const Numbers *right) {
    Order order = {0};
    uint64_t flip = is_signed(type) ? 0 : bit(type_bits(type) - 1);
    if (is_float(type)) {
        FIND_ORDER(double, as_f64(left->of[lane]), as_f64(right->of[lane]))
    } else if (type_bytes(type) == 8) {
        FIND_ORDER(int64_t, (int64_t)(left->of[lane] ^ flip), (int64_t)(right->of[lane] ^ flip))
    } else {
        FIND_ORDER(int32_t, (int32_t)(left->of[lane] ^ flip), (int32_t)(right->of[lane] ^ flip))
    }
    return order;
}

static uint32_t compare(Evaluation *run, const ConditionNode *node, uint32_t lanes) {
    Numbers left, right;
    evaluate(run, node->operands[0], lanes, &left);
    evaluate(run, node->operands[1], lanes, &right);
    Order order = find_order(node->operands[0]->type, &left, &right);
    switch (node->kind) {
    case NODE_EQUAL: return order.equal;
    case NODE_UNEQUAL: return ~order.equal;
    case NODE_LESS: return order.less;
    case NODE_GREATER: return order.greater;
    case NODE_AT_MOST: return order.less | order.equal;
    default: return order.greater | order.equal;
    }
}

static uint32_t true_lanes(Evaluation *run, const ConditionNode *node, uint32_t lanes) {
    static const Numbers zeros;
    if (!lanes)
        return 0;
    if (node->kind == NODE_AND)
        return true_lanes(run, node->operands[1], true_lanes(run, node->operands[0], lanes));
    if (node->kind == NODE_OR) {
        uint32_t first = true_lanes(run, node->operands[0], lanes);
        return first | true_lanes(run, node->operands[1], lanes & ~first);
    }
    if (node->kind >= NODE_EQUAL && node->kind <= NODE_AT_LEAST)
        return lanes & compare(run, node, lanes);
    Numbers values;
    evaluate(run, node, lanes, &values);
    return lanes & ~find_order(node->type, &values, &zeros).equal;
}

static void choose(Evaluation *run, const ConditionNode *node, uint32_t lanes, Numbers *out) {
    uint32_t chosen = true_lanes(run, node->operands[0], lanes);
    Numbers if_true;
    evaluate(run, node->operands[1], chosen, &if_true);
    evaluate(run, node->operands[2], lanes & ~chosen, out);
    EACH_BIT (lane, chosen)
        out->of[lane] = if_true.of[lane];
}

/* Gives every lane some value, and those of `lanes` the right one. */
static void evaluate(Evaluation *run, const ConditionNode *node, uint32_t lanes, Numbers *out) {
    switch (node->kind) {
    case NODE_UNSET:
        run->failed |= lanes;
        broadcast(out, 0);
        break;
    case NODE_CONSTANT: broadcast(out, node->number); break;
    case NODE_SYMBOL: broadcast(out, run->warp->grid->launch->addresses[node->number]); break;
    case NODE_REGISTER: read_register(run, node, out); break;
    case NODE_BUILTIN:
        if (node->number <= SPECIAL_TID_Z)
            read_thread_index(run, (int)node->number - SPECIAL_TID_X, out);
        else
            broadcast(out, (uint64_t)uniform_builtin(run->warp, (int)node->number));
        break;
    case NODE_LOAD:
        evaluate(run, node->operands[0], lanes, out);
        read_memory(run, &node->member, lanes, out);
        break;
    case NODE_CONVERT:
        evaluate(run, node->operands[0], lanes, out);
        EACH_BIT (lane, lanes)
            out->of[lane] = convert(node->type, node->operands[0]->type, out->of[lane]);
        break;
    case NODE_CHOICE: choose(run, node, lanes, out); break;
    default:
        if (node->kind >= NODE_ADD) {
            compute(run, node, lanes, out);
        } else {
            uint32_t holding = true_lanes(run, node, lanes);
            EACH_LANE (lane)
                out->of[lane] = (holding & LANE_BIT[lane]) != 0;
        }
    }
}

Bitmask condition_true_lanes(const ConditionNode *condition, const Warp *warp) {
    Bitmask lanes = 0;
    for (int slice = 0; slice < warp->grid->slices; slice++) {
        Evaluation run = {.warp = warp, .slice = slice};
        uint32_t holding = true_lanes(&run, condition, slice_lanes(warp->top.lanes, slice));
        lanes |= (Bitmask)(holding & ~run.failed) << VREG_LANES * slice;
    }
    return lanes;
}
