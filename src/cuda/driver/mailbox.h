/* The driver's side of the mailbox in which kernels leave their launches; see device_runtime.h. All
 * kernels share one, which is emptied after each launch. */
#pragma once

#include "cuda/driver/device_runtime.h"
#include "cuda/driver/functions.h"
#include "functional/touched_bytes.h"

/* Each item is a DeviceCall with no more than the parameters of its kernel. */
typedef LIST(const DeviceCall *) DeviceCalls;

bool mailbox_is_used_by(const CudaFunction *function);
/* Gives the function's kernel an empty mailbox, if it calls the runtime. */
void mailbox_open(const CudaFunction *function);
/* The calls that the function's last launch has made, in their order. */
DeviceCalls mailbox_collect(Arena *arena, const CudaFunction *function);
/* Leaves the mailbox out, since launches that share it do not race. */
void mailbox_omit(TouchedBytes *touched);
/* The stub of the kernel that a launch names, or null. */
const void *mailbox_stub_of(const CudaFunction *caller, const DeviceCall *launch);
/* The mailbox's allocation if the last kernel to use it has made a call, or else null. */
const Allocation *mailbox_with_calls(void);
/* Whether the address is that of the counter from which kernels get streams and events. */
bool mailbox_counts_handles_at(uint64_t address);
