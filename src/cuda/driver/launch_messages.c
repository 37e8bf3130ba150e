#include "cuda/driver/launch_messages.h"

#include "cuda/driver/callers.h"
#include "cuda/driver/messages.h"
#include "cuda/session/launch_findings.h"

CudaError launch_messages_print_stop(const Results *results, bool has_waited) {
    static const CudaError statuses[] = {[FAULT_ADDRESS] = cudaErrorIllegalAddress,
                                         [FAULT_MISALIGNED] = cudaErrorMisalignedAddress,
                                         [FAULT_ASSERT] = cudaErrorAssert,
                                         [FAULT_TRAP] = cudaErrorLaunchFailure,
                                         [FAULT_STACK] = cudaErrorIllegalAddress,
                                         [FAULT_INSTRUCTION] = cudaErrorIllegalInstruction};
    const Kernel *kernel = results->launch->kernel;
    int source_line = kernel->code.items[results->stopped_at].source_line;
    Outcome outcome = results->totals.outcome;
    message_print("%s in the kernel %s: %s",
                  outcome == OUTCOME_LIMIT ? "no end" : OUTCOME_NAMES[outcome], kernel->name,
                  results->message);
    if (source_line >= 0 && kernel->source_lines.items[source_line].text.length) {
        Span text = kernel->source_lines.items[source_line].text;
        text_print(stderr, phrase("    %.*s", text.length, text.at).text);
        fputc('\n', stderr);
    }
    if (outcome != OUTCOME_FAULT && has_waited)
        message_print(
            "it polls global memory, and neither the host nor a command of another stream "
            "has released it. If one should, set the flag before the host waits, and "
            "not in the kernel's own stream");
    if (kernel->code.items[results->stopped_at].opcode == OP_unmodelled) {
        session_refuse(&cuda_context.session, results->message);
        return cudaErrorNotSupported;
    }
    return outcome == OUTCOME_FAULT ? statuses[results->fault] : cudaErrorLaunchTimeout;
}

static bool lies_in_library(const Kernel *kernel, int pc) {
    const Instruction *code = kernel_ptx(kernel)->code.items;
    return pc >= 0 && code[pc].in_library && code[pc].source_line < 0;
}

/* A hazard inside a library such as Thrust is shown with the user's line that called the library.
 * Finding that line takes a while, so a loop that repeats a hazard searches only a few times. */
static const SourceLocation *find_caller(void) {
    enum { MAX_SEARCHES = 32 };
    static int searches;
    return searches++ < MAX_SEARCHES ? callers_find_line(&cuda_context.arena) : NULL;
}

void launch_messages_print_findings(const Results *results, int64_t launch) {
    const Kernel *kernel = results->launch->kernel;
    const SourceLocation *caller = NULL;
    bool has_heading = false;
    for (int i = 0; results->findings && i < results->findings->list.count; i++) {
        Finding *finding = &results->findings->list.items[i];
        if (lies_in_library(kernel, finding->pcs[0]) || lies_in_library(kernel, finding->pcs[1]))
            finding->caller = caller = caller ? caller : find_caller();
        bool is_the_stop =
            results->totals.outcome != OUTCOME_FINISHED && finding->pcs[0] == results->stopped_at;
        if (!message_is_first(
                phrase("%d %d %d %s", finding->kind, finding->pcs[0], finding->pcs[1], kernel->name)
                    .text))
            continue;
        cuda_context.session.control->findings += finding->kind != HAZARD_NOTE;
        /* launch_messages_print_stop tells of a fault or a deadlock, so its finding is left out. */
        if (is_the_stop && finding->kind >= HAZARD_BARRIER && finding->kind != HAZARD_NOTE)
            continue;
        if (!has_heading)
            message_print("in the kernel %s:",
                          caller ? demangle_plain(kernel->entry).text : kernel->name);
        has_heading = true;
        PlacedFinding placed = finding_with_places(kernel, finding);
        placed_finding_print(stderr, &placed);
        if (!launch_findings_append(&cuda_context.session, launch, &placed))
            session_refuse(&cuda_context.session, "the temporary folder is full");
    }
}
