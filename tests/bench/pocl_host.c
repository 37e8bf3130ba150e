/* Launches one OpenCL kernel on PoCL, and prints the seconds that it took. The benchmark compiles
 * this where OpenCL is installed.
 *
 * Usage: pocl_host KERNEL WIDTH HEIGHT GROUP_WIDTH GROUP_HEIGHT [ARGUMENT...] <SOURCE
 * An argument is i and an int, f and a float, or b and the length of a buffer of ones.
 * With no arguments at all, it only looks for PoCL. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, FIRST_ARGUMENT = 6 };

static void check(cl_int status) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "pocl_host: OpenCL's error %d\n", status);
        exit(1);
    }
}

static cl_device_id find_pocl(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
    cl_device_id device = NULL;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        char name[256];
        check(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, "Portable Computing Language") == 0)
            check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    }
    check(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
    return device;
}

static void set_argument(cl_context context, cl_command_queue queue, cl_kernel kernel,
                         cl_uint index, const char *text) {
    cl_int integer = (cl_int)strtol(text + 1, NULL, 10), status = CL_SUCCESS;
    float real = strtof(text + 1, NULL), one = 1;
    if (*text != 'b') {
        check(clSetKernelArg(kernel, index, 4, *text == 'i' ? (void *)&integer : &real));
        return;
    }
    size_t bytes = integer * sizeof one;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    check(status);
    check(clEnqueueFillBuffer(queue, buffer, &one, sizeof one, 0, bytes, 0, NULL, NULL));
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
}

int main(int argc, char **argv) {
    cl_device_id device = find_pocl();
    if (argc < FIRST_ARGUMENT)
        return argc > 1;
    static char source[1 << 16];
    size_t length = fread(source, 1, sizeof source, stdin), sizes[4];
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    cl_command_queue queue =
        clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status);
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char *[]){source}, &length, &status);
    check(status);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, argv[1], &status);
    check(status);
    for (int i = 0; i < 4; i++)
        sizes[i] = strtoul(argv[2 + i], NULL, 10);
    for (int i = FIRST_ARGUMENT; i < argc; i++)
        set_argument(context, queue, kernel, i - FIRST_ARGUMENT, argv[i]);
    cl_event launch;
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, sizes, sizes + 2, 0, NULL, &launch));
    check(clFinish(queue));
    cl_ulong start = 0, end = 0;
    check(clGetEventProfilingInfo(launch, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    check(clGetEventProfilingInfo(launch, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    printf("%f\n", (double)(end - start) / 1e9);
    return 0;
}
