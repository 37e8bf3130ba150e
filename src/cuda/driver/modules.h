/* The kernels and variables that a program registers. Their PTX is read when it is first needed. */
#pragma once

#include "cuda/driver/context.h"
#include "toolkit/fatbin.h"

typedef struct DeviceVariable DeviceVariable;

/* One source file, or several that were compiled apart and linked. */
typedef struct CudaModule {
    const FatbinWrapper *wrapper;
    LIST(DeviceVariable *) managed;
    FatbinContents images;
    LIST(Span) texts;
    bool has_images;                   /* whether `images` and `texts` have been read */
    const struct PtxModule *module;    /* null until it is read */
    const struct Disassembly *listing; /* of all its kernels, once one has been timed */
    bool has_no_listing;
    struct CudaModule *next;
} CudaModule;

typedef struct Series Series;

typedef struct {
    DriverObject object; /* by the address of its stub on the host */
    CudaModule *binary;
    Span name;
    const Kernel *kernel; /* null until it is read */
    CudaError problem;    /* why it cannot be */
    LoweredCode code;
    const Kernel *sass_kernel; /* null if it is timed as PTX */
    LoweredCode sass_code;
    Span listing;
    int registers;
    const uint64_t *addresses;
    int linked_after;        /* so many resets */
    int most_dynamic_shared; /* as the program has set it, or -1 */
    int carveout;
    Names shapes; /* of its launches, which lead into `series` */
    LIST(Series *) series;
} CudaFunction;

/* Reads the kernel, and gives its variables their memory. */
CudaError function_find(const void *stub, CudaFunction **found);
CudaError variable_find(const void *symbol, Allocation **allocation);
/* After a reset. The host still has their addresses. */
void restore_managed_variables(void);
/* Says why a kernel cannot be run here, and makes `exec` fail. */
CudaError function_mark_unrunnable(CudaFunction *function, CudaError status, const Error *error);
/* With the sizes of one thread. */
Launch function_default_launch(const CudaFunction *function);
int64_t most_dynamic_shared(const CudaFunction *function);
