#include "simt/lower/launch_constants.h"

#include "simt/link.h"
#include "simt/lower/special_registers.h"
#include "simt/semantics/compute.h"

static void apply_patch(const Grid *grid, ConstantPatch patch, uint8_t *to) {
    const Launch *launch = grid->launch;
    const Kernel *kernel = launch->kernel;
    switch (patch.kind) {
    case PATCH_SPECIAL:
        store_bits(
            to, special_register_value(launch, (SpecialRegister)patch.index, (ThreadPosition){0}),
            4);
        break;
    case PATCH_ADDRESS: store_bits(to, load_bits(to, 8) + launch->addresses[patch.index], 8); break;
    case PATCH_CONTENTS: {
        const Allocation *allocation = memory_nearest(grid->memory, launch->addresses[patch.index]);
        memcpy(to, allocation->bytes,
               MIN(allocation->size, (int64_t)grid->parameters.size - patch.offset));
        break;
    }
    case PATCH_PARAMETERS: memcpy(to, launch->parameters, kernel->parameter_bytes); break;
    case PATCH_STACK: store_bits(to, grid->local_bytes, 4); break;
    case PATCH_SCRATCH: store_bits(to, launch_scratch_start(launch), 4); break;
    }
}

static void bind_parameters(Arena *arena, Grid *grid) {
    const Kernel *kernel = grid->launch->kernel;
    grid->parameters = (Bytes){grid->launch->parameters, kernel->parameter_bytes};
    if (!kernel->sass)
        return;
    size_t size = kernel->sass->bank_bytes;
    uint8_t *banks = memcpy(NEW(arena, uint8_t, size), kernel->sass->banks, size);
    grid->parameters = (Bytes){banks, size};
    EACH (const ConstantPatch, patch, kernel->sass->patches)
        apply_patch(grid, *patch, banks + patch->offset);
}

static uint64_t input_value(const Grid *grid, const Operand *operand) {
    const Launch *launch = grid->launch;
    switch (operand->kind) {
    case OPERAND_ADDRESS:
        return symbol_base(launch->kernel, launch->addresses, operand->index) + operand->value;
    case OPERAND_PARAMETER:
        return load_bits(grid->parameters.at + operand->value, type_bytes(operand->type));
    default: return operand->value;
    }
}

static void broadcast(const RegisterFiles *files, VregRef vreg, uint32_t value) {
    for (int lane = 0; vreg != ZERO_VREG && lane < VREG_LANES; lane++)
        vreg_at(files, vreg)->lane[lane] = value;
}

static void set_constant(const RegisterFiles *files, VregPair storage, uint64_t value) {
    broadcast(files, storage.low, (uint32_t)value);
    broadcast(files, storage.high, (uint32_t)(value >> 32));
}

void launch_constants_bind(Arena *arena, Grid *grid) {
    const LoweredCode *code = &grid->code;
    bind_parameters(arena, grid);
    RegisterFiles files = {.base[RF_CONSTANTS] = arena_take_aligned(arena, code->constant_vregs,
                                                                    sizeof(VectorRegister))};
    EACH (const ConstantInput, input, code->inputs)
        set_constant(&files, input->storage, input_value(grid, &input->operand));
    EACH (const int, pc, code->folded) {
        const LoweredOp *op = &code->ops[*pc];
        uint64_t sources[LANE_OPERANDS], results[LANE_OPERANDS];
        for (int i = 0; i < LANE_OPERANDS; i++)
            sources[i] = vreg_read_lane(&files, op->sources[i], 0);
        compute_one_lane(op->instruction, sources, results);
        set_constant(&files, op->results[0], results[0]);
    }
    grid->constants = files.base[RF_CONSTANTS];
}
