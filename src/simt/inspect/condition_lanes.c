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

static void evaluate(Evaluation *run, const ConditionNode *node, uint32_t lanes, Numbers *out);

/* Does what `extend` does, in all lanes. */
INLINE void extend_all(Type type, Numbers *numbers) {
    const uint64_t mask = first_bits(8 * type_bytes(type)),
                   sign = is_signed(type) ? mask / 2 + 1 : 0;
    for (int lane = 0; lane < VREG_LANES && mask && mask < UINT64_MAX; lane++)
        numbers->of[lane] = ((numbers->of[lane] & mask) ^ sign) - sign;
}

INLINE void round_all(Type type, Numbers *numbers) {
    for (int lane = 0; lane < VREG_LANES && type == F32; lane++)
        numbers->of[lane] = f64_bits((float)as_f64(numbers->of[lane]));
}

/* Turns the bits that a register or memory holds into the member's value. */
VECTORIZED static void decode(const DebugMember *member, Numbers *numbers) {
    Type type = member->type->scalar;
    if (type == F32) {
        EACH_LANE (lane)
            numbers->of[lane] = f64_bits(as_f32(numbers->of[lane]));
    } else if (is_float(type)) {
        EACH_LANE (lane)
            numbers->of[lane] = f64_bits(type_bits_to_double(type, numbers->of[lane]));
    } else if (member->bits) {
        EACH_LANE (lane)
            numbers->of[lane] = member_extend(member, numbers->of[lane]);
    } else {
        extend_all(type, numbers);
    }
}

VECTORIZED static void read_register(const Evaluation *run, const ConditionNode *node,
                                     Numbers *restrict out) {
    const RegisterFiles *files = &run->warp->files[run->slice];
    VregPair storage = run->warp->grid->code.registers[node->number].storage;
    const uint32_t *low = vreg_at(files, storage.low)->lane,
                   *high = vreg_at(files, storage.high)->lane;
    if (node->member.type->scalar == S32) {
        EACH_LANE (lane)
            out->of[lane] = (uint64_t)(int32_t)low[lane];
        return;
    }
    EACH_LANE (lane)
        out->of[lane] = low[lane] | (uint64_t)high[lane] << 32;
    decode(&node->member, out);
}

/* The lanes mostly read from the same array, so it is looked for again only after a miss. */
INLINE void read_lanes(Evaluation *run, int bytes, uint32_t lanes, Numbers *restrict out) {
    ThreadMemory memory = {0};
    EACH_BIT (lane, lanes) {
        int thread = run->slice * VREG_LANES + lane;
        uint64_t address = out->of[lane];
        if (thread_memory_read(&memory, thread, address, bytes, &out->of[lane]))
            continue;
        memory = thread_memory_at(run->warp, address);
        if (!thread_memory_read(&memory, thread, address, bytes, &out->of[lane]))
            run->failed |= LANE_BIT[lane];
    }
}

static void read_memory(Evaluation *run, const DebugMember *member, uint32_t lanes, Numbers *out) {
    if (member_bytes(member) == sizeof(uint32_t))
        read_lanes(run, sizeof(uint32_t), lanes, out);
    else
        read_lanes(run, member_bytes(member), lanes, out);
    decode(member, out);
}

VECTORIZED static void broadcast(Numbers *out, uint64_t value) {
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

VECTORIZED static void convert(Type to, Type from, Numbers *numbers) {
    uint64_t *value = numbers->of;
    if (!is_float(to)) {
        for (int lane = 0; lane < VREG_LANES && is_float(from); lane++)
            value[lane] = type_number_to_bits(to, (Number){.real = as_f64(value[lane])}, true);
        extend_all(to, numbers);
        return;
    }
    if (from == S32) {
        EACH_LANE (lane)
            value[lane] = f64_bits((int32_t)value[lane]);
    } else if (!is_float(from)) {
        EACH_LANE (lane)
            value[lane] =
                f64_bits(is_signed(from) ? (double)(int64_t)value[lane] : (double)value[lane]);
    }
    round_all(to, numbers);
}

/* Each case is a loop of its own, so that it vectorizes. It leaves its results in `left`. */
#define CASE(kind, Value, read, result)                                                            \
    case kind:                                                                                     \
        EACH_LANE (lane) {                                                                         \
            Value a = read(left->of[lane]), b = read(right->of[lane]);                             \
            left->of[lane] = (result);                                                             \
        }                                                                                          \
        break;
#define REAL(kind, result) CASE(kind, double, as_f64, f64_bits(result))
#define INTEGER(kind, result) CASE(kind, uint64_t, , result)

VECTORIZED static void compute_reals(const ConditionNode *node, Numbers *restrict left,
                                     const Numbers *restrict right) {
    switch (node->kind) {
        REAL(NODE_ADD, a + b)
        REAL(NODE_SUBTRACT, a - b)
        REAL(NODE_MULTIPLY, a * b)
        REAL(NODE_DIVIDE, a / b)
    default: break;
    }
    round_all(node->type, left);
}

VECTORIZED static void compute_integers(const ConditionNode *node, Numbers *restrict left,
                                        const Numbers *restrict right) {
    const bool keeps_sign = is_signed(node->type);
    switch (node->kind) {
        INTEGER(NODE_ADD, a + b)
        INTEGER(NODE_SUBTRACT, a - b)
        INTEGER(NODE_MULTIPLY, a * b)
        INTEGER(NODE_BIT_OR, a | b)
        INTEGER(NODE_BIT_XOR, a ^ b)
        INTEGER(NODE_BIT_AND, a & b)
        INTEGER(NODE_SHIFT_LEFT, b < 64 ? a << b : 0)
        INTEGER(NODE_SHIFT_RIGHT, keeps_sign ? (uint64_t)((int64_t)a >> MIN(b, 63))
                                  : b < 64   ? a >> b
                                             : 0)
    default: break;
    }
    extend_all(node->type, left);
}

static uint64_t quotient(Type type, uint64_t a, uint64_t b) {
    if (!is_signed(type))
        return a / b;
    /* The least number cannot be divided by -1. */
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

/* Returns the lanes that divide by zero. */
static uint32_t divide(const ConditionNode *node, uint32_t lanes, Numbers *left,
                       const Numbers *right) {
    uint32_t failed = 0;
    EACH_BIT (lane, lanes) {
        uint64_t a = left->of[lane], b = right->of[lane],
                 times = b ? quotient(node->type, a, b) : 0;
        left->of[lane] = node->kind == NODE_DIVIDE ? times : a - times * b;
        failed |= b ? 0 : LANE_BIT[lane];
    }
    extend_all(node->type, left);
    return failed;
}

static void compute(Evaluation *run, const ConditionNode *node, uint32_t lanes, Numbers *out) {
    Numbers right;
    evaluate(run, node->operands[0], lanes, out);
    evaluate(run, node->operands[1], lanes, &right);
    if (is_float(node->type))
        compute_reals(node, out, &right);
    else if (node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER)
        run->failed |= divide(node, lanes, out, &right);
    else
        compute_integers(node, out, &right);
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
        convert(node->type, node->operands[0]->type, out);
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
