#include "cuda/driver/device_runtime.h"

#include "cuda/driver/messages.h"
#include "cuda/driver/properties.h"

#include <stdlib.h>

#define PREFIX "__cudaCDP2"
#define SET_CONDITIONAL "cudaGraphSetConditional"

enum { ATTRIBUTES = 148, ERROR_CODES = 1000 };

/* The texts below are PTX in which $NAME stands for one of these numbers. */
static const struct {
    const char *name;
    size_t value;
} NUMBERS_BY_NAME[] = {{"CAPACITY", offsetof(Mailbox, capacity)},
                       {"ERRORS", offsetof(Mailbox, errors)},
                       {"LAST_SLOT", MAILBOX_ERRORS - 1},
                       {"CALLS", offsetof(Mailbox, calls)},
                       {"CALL_BYTES", sizeof(DeviceCall)},
                       {"THREAD_BITS", DEVICE_CALL_THREAD_BITS},
                       {"THREAD", offsetof(DeviceCall, thread)},
                       {"STREAM", offsetof(DeviceCall, stream)},
                       {"FIELDS", offsetof(DeviceCall, event)},
                       {"PARAMETERS", offsetof(DeviceCall, parameters)},
                       {"LAUNCH", DEVICE_CALL_LAUNCH},
                       {"COPY", DEVICE_CALL_COPY},
                       {"SET", DEVICE_CALL_SET},
                       {"RECORD", DEVICE_CALL_RECORD_EVENT},
                       {"AWAIT", DEVICE_CALL_AWAIT_EVENT},
                       {"PER_THREAD", DEVICE_STREAM_PER_THREAD},
                       {"FIRST_HANDLE", DEVICE_STREAM_FIRE_AND_FORGET + 1},
                       {"ATTRIBUTES", ATTRIBUTES},
                       {"UNKNOWN_ERROR", ERROR_CODES},
                       {"INVALID_VALUE", cudaErrorInvalidValue},
                       {"NO_MEMORY", cudaErrorMemoryAllocation},
                       {"BAD_SHAPE", cudaErrorInvalidConfiguration},
                       {"FULL", cudaErrorLaunchPendingCountExceeded}};

#define REGISTERS ".reg .pred %p; .reg .b32 %w<4>; .reg .b64 %d<4>;\n"

/* clang-format off */
static const char SHARED_PTX[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".extern .func (.param .b64 block) malloc(.param .b64 size);\n"
    ".extern .func free(.param .b64 block);\n"
    ".global .u64 " MAILBOX_VARIABLE ";\n"
    ".global .u64 " HANDLE_VARIABLE " = $FIRST_HANDLE;\n"

    ".func (.reg .b64 %number) warploom_thread() {\n" REGISTERS
    "mov.u32 %w0, %ctaid.z; mov.u32 %w1, %nctaid.y; mov.u32 %w2, %ctaid.y;\n"
    "mad.lo.u32 %w0, %w0, %w1, %w2; mov.u32 %w1, %nctaid.x; cvt.u64.u32 %d0, %ctaid.x;\n"
    "mad.wide.u32 %d0, %w0, %w1, %d0; shl.b64 %d0, %d0, $THREAD_BITS;\n"
    "mov.u32 %w0, %tid.z; mov.u32 %w1, %ntid.y; mov.u32 %w2, %tid.y; mad.lo.u32 %w0, %w0, %w1, %w2;\n"
    "mov.u32 %w1, %ntid.x; mov.u32 %w2, %tid.x; mad.lo.u32 %w0, %w0, %w1, %w2;\n"
    "mad.wide.u32 %number, %w0, 1, %d0; ret;\n}\n"

    /* The address of the entry in Mailbox.errors that the thread uses. */
    ".func (.reg .b64 %slot) warploom_error_slot(.reg .b64 %thread) {\n" REGISTERS
    "ld.global.u64 %d0, [" MAILBOX_VARIABLE "]; and.b64 %d1, %thread, $LAST_SLOT;\n"
    "mad.lo.u64 %d0, %d1, 8, %d0; add.u64 %slot, %d0, $ERRORS; ret;\n}\n"

    ".func warploom_set_error(.reg .b64 %error) {\n" REGISTERS
    "call (%d0), warploom_thread, (); call (%d1), warploom_error_slot, (%d0);\n"
    "mad.lo.u64 %d0, %d0, 65536, %error; atom.global.exch.b64 %d0, [%d1], %d0; ret;\n}\n"

    ".func (.reg .b64 %error) warploom_last_error() {\n" REGISTERS
    "call (%d0), warploom_thread, (); call (%d1), warploom_error_slot, (%d0);\n"
    "ld.volatile.global.u64 %d2, [%d1]; shr.u64 %d3, %d2, 16; and.b64 %d2, %d2, 65535;\n"
    "setp.eq.u64 %p, %d3, %d0; selp.u64 %error, %d2, 0, %p; ret;\n}\n"

    /* Adds a record to the mailbox. The result is null if that is full. */
    ".func (.reg .b64 %call) warploom_post(.reg .b64 %kind, .reg .b64 %stream) {\n" REGISTERS
    "ld.global.u64 %d0, [" MAILBOX_VARIABLE "]; atom.global.add.u32 %w0, [%d0], 1;\n"
    "ld.global.u32 %w1, [%d0+$CAPACITY]; setp.lt.u32 %p, %w0, %w1; @%p bra has_room;\n"
    "mov.u64 %d1, $FULL; call warploom_set_error, (%d1); mov.u64 %call, 0; ret;\n"
    "has_room: mad.wide.u32 %d0, %w0, $CALL_BYTES, %d0; add.u64 %call, %d0, $CALLS;\n"
    "call (%d1), warploom_thread, (); st.global.u64 [%call], %kind;\n"
    "st.global.u64 [%call+$THREAD], %d1; st.global.u64 [%call+$STREAM], %stream; ret;\n}\n"

    /* See graph_conditions.h. A program needs no -rdc for this call. */
    ".visible .func " SET_CONDITIONAL "(.param .b64 handle, .param .b32 value) {\n" REGISTERS
    "ld.param.u64 %d0, [handle]; ld.param.u32 %w0, [value]; st.global.u32 [%d0], %w0; ret;\n}\n";

/* Each body finds its arguments in %a0 and on, with three for a dim3, and leaves its result in
 * %result, which starts as 0. */
#define POST(kind, stream) \
    "mov.u64 %d1, " kind "; call (%d0), warploom_post, (%d1, " stream ");\n" \
    "setp.eq.u64 %p, %d0, 0; @%p mov.u64 %result, $FULL; @%p bra done;\n"
#define FIELD(offset, value) "st.global.u64 [%d0+$FIELDS+" #offset "], " value ";\n"
#define HALF_FIELD(offset, value) "cvt.u32.u64 %w0, " value "; st.global.u32 [%d0+$FIELDS+" #offset "], %w0;\n"
#define BOX(to, from, width, to_pitch, from_pitch, height) \
    FIELD(0, to) FIELD(8, from) FIELD(16, width) FIELD(24, to_pitch) FIELD(32, from_pitch) FIELD(40, height)
#define FAIL_IF_P(error) "@%p mov.u64 %result, " error "; @%p call warploom_set_error, (%result);\n"
#define NEW_HANDLE "atom.global.add.u64 %d0, [" HANDLE_VARIABLE "], 1; st.u64 [%a0], %d0;\n"
#define LOOK_UP(table) \
    "min.u64 %a0, %a0, $UNKNOWN_ERROR; mov.u64 %d0, warploom_" table "_places; mad.lo.u64 %d0, %a0, 2, %d0;\n" \
    "ld.global.u16 %d1, [%d0]; cvta.global.u64 %d0, warploom_" table "; add.u64 %result, %d0, %d1;\n"

/* A signature has a letter for the result and for each parameter: w for 32 bits, d for 64 bits, s
 * for a stream, and 3 for a dim3. A call with a stream also exists with the ending _ptsz. */
static const struct {
    const char *name, *signature, *body;
} CALLS_IN_KERNELS[] = {
    {"GetParameterBufferV2", "dd33w",
     "mov.u64 %d1, 0; call (%d0), warploom_post, (%d1, %d1); setp.eq.u64 %p, %d0, 0; @%p bra done;\n"
     FIELD(0, "%a0") HALF_FIELD(8, "%a1") HALF_FIELD(12, "%a2") HALF_FIELD(16, "%a3") HALF_FIELD(20, "%a4")
     HALF_FIELD(24, "%a5") HALF_FIELD(28, "%a6") FIELD(32, "%a7")
     "add.u64 %d0, %d0, $PARAMETERS; cvta.global.u64 %result, %d0;\n"
     /* The driver checks the launch in full. The thread learns of the common mistakes. */
     "mul.lo.u64 %d1, %a4, %a5; mul.lo.u64 %d1, %d1, %a6; sub.u64 %d1, %d1, 1; setp.ge.u64 %p, %d1, 1024;\n"
     "setp.eq.or.u64 %p, %a1, 0, %p; setp.eq.or.u64 %p, %a2, 0, %p; setp.eq.or.u64 %p, %a3, 0, %p;\n"
     "mov.u64 %d1, $BAD_SHAPE; @%p call warploom_set_error, (%d1);\n"},
    {"LaunchDeviceV2", "wds",
     "cvta.to.global.u64 %d0, %a0; sub.u64 %d0, %d0, $PARAMETERS;\n"
     "st.global.u64 [%d0], $LAUNCH; st.global.u64 [%d0+$STREAM], %a1;\n"},
    {"MemcpyAsync", "wdddws", POST("$COPY", "%a4") BOX("%a0", "%a1", "%a2", "%a2", "%a2", "1")},
    {"Memcpy2DAsync", "wddddddws", POST("$COPY", "%a7") BOX("%a0", "%a2", "%a4", "%a1", "%a3", "%a5")},
    {"MemsetAsync", "wdwds", POST("$SET", "%a3") BOX("%a0", "%a1", "%a2", "%a2", "0", "1")},
    {"Memset2DAsync", "wddwdds", POST("$SET", "%a5") BOX("%a0", "%a2", "%a3", "%a1", "0", "%a4")},
    {"StreamCreateWithFlags", "wdw", NEW_HANDLE},
    {"StreamDestroy", "wd", ""},
    {"StreamWaitEvent", "wsdw", POST("$AWAIT", "%a0") FIELD(0, "%a1")},
    {"EventCreateWithFlags", "wdw", NEW_HANDLE},
    {"EventDestroy", "wd", ""},
    {"EventRecord", "wds", POST("$RECORD", "%a1") FIELD(0, "%a0")},
    {"EventRecordWithFlags", "wdsw", POST("$RECORD", "%a1") FIELD(0, "%a0")},
    {"Malloc", "wdd",
     "{ .param .b64 size; .param .b64 block; st.param.b64 [size], %a1; call (block), malloc, (size);\n"
     "ld.param.b64 %d0, [block]; }\n"
     "st.u64 [%a0], %d0; setp.eq.u64 %p, %d0, 0;\n" FAIL_IF_P("$NO_MEMORY")},
    {"Free", "wd", "{ .param .b64 block; st.param.b64 [block], %a0; call free, (block); }\n"},
    {"PeekAtLastError", "w", "call (%result), warploom_last_error, ();\n"},
    {"GetLastError", "w",
     "call (%result), warploom_last_error, (); setp.ne.u64 %p, %result, 0; mov.u64 %d0, 0;\n"
     "@%p call warploom_set_error, (%d0);\n"},
    {"GetErrorName", "dw", LOOK_UP("names")},
    {"GetErrorString", "dw", LOOK_UP("meanings")},
    {"GetDevice", "wd", "st.u32 [%a0], 0;\n"},
    {"GetDeviceCount", "wd", "st.u32 [%a0], 1;\n"},
    {"DeviceGetAttribute", "wdww",
     "setp.ge.u64 %p, %a1, $ATTRIBUTES; setp.ne.or.u64 %p, %a2, 0, %p;\n" FAIL_IF_P("$INVALID_VALUE")
     "@%p bra done; mov.u64 %d0, warploom_attributes; mad.lo.u64 %d0, %a1, 4, %d0;\n"
     "ld.global.u32 %w0, [%d0]; st.u32 [%a0], %w0;\n"},
};
/* clang-format on */

static void print_expanded(FILE *out, const char *text) {
    for (; *text; text++) {
        if (*text != '$') {
            fputc(*text, out);
            continue;
        }
        size_t length = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
        for (size_t i = 0; i < COUNT(NUMBERS_BY_NAME); i++)
            if (span_equals((Span){.at = text + 1, .length = (int)length}, NUMBERS_BY_NAME[i].name))
                fprintf(out, "%zu", NUMBERS_BY_NAME[i].value);
        text += length;
    }
}

static void print_call(FILE *out, size_t row, bool is_per_thread) {
    const char *signature = CALLS_IN_KERNELS[row].signature;
    int result_bits = *signature++ == 'w' ? 32 : 64;
    fprintf(out, ".visible .func (.param .b%d result) " PREFIX "%s%s(", result_bits,
            CALLS_IN_KERNELS[row].name, is_per_thread ? "_ptsz" : "");
    for (int i = 0; signature[i]; i++)
        fprintf(out, "%s.param %s p%d%s", i ? ", " : "",
                signature[i] == '3'   ? ".align 4 .b8"
                : signature[i] == 'w' ? ".b32"
                                      : ".b64",
                i, signature[i] == '3' ? "[12]" : "");
    fputs(") {\n" REGISTERS ".reg .b64 %a<8>, %result; mov.u64 %result, 0;\n", out);
    for (int i = 0, argument = 0; signature[i]; i++)
        for (int part = 0; part < (signature[i] == '3' ? 3 : 1); part++, argument++) {
            fprintf(out, "ld.param.u%d %%a%d, [p%d+%d];\n", strchr("3w", signature[i]) ? 32 : 64,
                    argument, i, 4 * part);
            if (signature[i] == 's' && is_per_thread)
                fprintf(out, "setp.eq.u64 %%p, %%a%d, 0; @%%p mov.u64 %%a%d, %d;\n", argument,
                        argument, DEVICE_STREAM_PER_THREAD);
        }
    print_expanded(out, CALLS_IN_KERNELS[row].body);
    fprintf(out, "done: st.param.u%d [result], %%result; ret;\n}\n", result_bits);
}

/* The texts of all errors, one after the other, and a table of where each code's text starts. */
static void print_error_texts(FILE *out, const char *name, const char *(*text_of)(CudaError)) {
    const char *unknown = text_of((CudaError)ERROR_CODES);
    size_t places[ERROR_CODES + 1] = {0}, size = 0;
    fprintf(out, ".global .b8 warploom_%s[] = {", name);
    for (int code = ERROR_CODES; code >= 0; code--) {
        const char *text = text_of((CudaError)code);
        if (text == unknown && code < ERROR_CODES)
            continue;
        places[code] = size;
        for (size_t i = 0; i <= strlen(text); i++)
            fprintf(out, "%s%d", size++ ? "," : "", text[i]);
    }
    fprintf(out, "};\n.global .u16 warploom_%s_places[] = {", name);
    for (int code = 0; code <= ERROR_CODES; code++)
        fprintf(out, "%s%zu", code ? "," : "", places[code]);
    fputs("};\n", out);
}

static void print_runtime(FILE *out) {
    print_expanded(out, SHARED_PTX);
    print_error_texts(out, "names", message_error_name);
    print_error_texts(out, "meanings", message_error_text);
    fputs(".global .s32 warploom_attributes[] = {0", out);
    for (int attribute = 1, value = 0; attribute < ATTRIBUTES; attribute++)
        fprintf(out, ",%d", properties_get_attribute(&value, attribute) ? 0 : value);
    fputs("};\n", out);
    for (size_t row = 0; row < COUNT(CALLS_IN_KERNELS); row++) {
        print_call(out, row, false);
        if (strchr(CALLS_IN_KERNELS[row].signature, 's'))
            print_call(out, row, true);
    }
}

bool device_runtime_is_needed(Span ptx) {
    return span_find(ptx, PREFIX) || span_find(ptx, SET_CONDITIONAL);
}

Span device_runtime_ptx(ErrorContext *errors) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        error_raise_no_memory(errors);
    print_runtime(out);
    fclose(out);
    Source *source = NEW(errors->arena, Source, 1);
    *source = (Source){.name = "device-runtime (PTX)",
                       .text = arena_string(errors->arena, text, size),
                       .is_file = true,
                       .is_embedded_ptx = true};
    free(text);
    return span_of(source);
}
