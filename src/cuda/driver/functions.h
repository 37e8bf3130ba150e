/* The kernels that a program registers, with their attributes and their occupancy. A program names
 * a kernel by the address of its stub, which is the host function that nvcc makes to launch it. */
#pragma once

#include "cuda/driver/modules.h"
#include "cuda/driver/objects.h"
#include "launch/launcher.h"

/* A function's launches with one shape and one amount of dynamic shared memory. */
typedef struct {
    LaunchSeries timing;
    int64_t saved;        /* how many of them were to be saved as scenarios */
    const char *scenario; /* the file name of the last that was saved, or empty */
} FunctionSeries;

typedef struct {
    DriverObject object; /* found by its stub */
    CudaModule *module;
    Span name;              /* mangled */
    int max_dynamic_shared; /* as cudaFuncSetAttribute has set it, or -1 */
    int carveout;           /* likewise; it is only reported back */

    /* function_load fills these. */
    CudaError problem; /* set if Warploom cannot run the kernel */
    const Kernel *kernel;
    LoweredCode code;
    const Kernel *sass_kernel; /* null if the kernel is timed as PTX */
    LoweredCode sass_code;
    Span listing;              /* the text of the SASS */
    int registers;             /* per thread */
    const uint64_t *addresses; /* of the kernel's symbols */
    int linked_at_resets;      /* `addresses` are stale if the context has been reset since */

    LIST(FunctionSeries *) series;
    Names series_by_shape; /* indices into `series` */
    AdviceMemo advice_memo;
    struct ParentLog *parent_log; /* of its last launch, until child_grids.h takes it; or null */
    bool has_run_live;            /* see waiting_launches.h */
} CudaFunction;

/* Every file that uses a template has a copy of its kernel, and the linker leaves all the copies
 * one stub. The copy that is registered last is used. */
void function_register(CudaModule *module, const void *stub, const char *name);
/* `name` is mangled, and lies in the module's PTX. */
const void *function_stub_named(CudaModule *module, Span name);
/* Finds the function, reads its kernel if need be, and gives the kernel's variables their memory.
 */
CudaError function_load(const void *stub, CudaFunction **found);
/* Prints why Warploom cannot run the kernel, makes `exec` fail, and returns `status`. */
CudaError function_mark_unrunnable(CudaFunction *function, CudaError status, const Error *error);

/* A launch of one thread with no arguments, under the context's limits. */
Launch function_default_launch(const CudaFunction *function);
/* Shrinks the stacks of a valid launch, if those of its resident threads would not fit the host. */
void function_fit_stacks(Launch *launch);
int64_t function_max_dynamic_shared(const CudaFunction *function);

/* These do the work of cudaFuncGetAttributes, cudaFuncSetAttribute and the occupancy calls. */
CudaError function_get_attributes(CudaFuncAttributes *attributes, const void *stub);
CudaError function_set_attribute(const void *stub, int attribute, int value);
CudaError function_get_resident_blocks(int *blocks, const void *stub, int threads,
                                       size_t shared_bytes);
CudaError function_get_spare_shared(size_t *bytes, const void *stub, int blocks, int threads);
