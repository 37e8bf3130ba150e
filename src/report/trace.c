#include "report/trace.h"

#include "host/allocation.h"
#include "report/json.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_csv_row(void *context, const IssueEvent *issue) {
    const IssueTrace *trace = context;
    fprintf(trace->out, "%" PRId64 ",%d,%d,%" PRId64 ",%d,%d,%0*" PRIx64 "\n", issue->cycle,
            issue->sm, issue->scheduler, issue->block, issue->warp,
            trace->launch->kernel->code.items[issue->pc].line,
            (int)divide_up(trace->launch->gpu->warp_size, 4), issue->lanes);
}

static void write_event(const IssueTrace *trace, json_t *event) {
    fputs(",\n", trace->out);
    json_dumpf(event, trace->out, JSON_COMPACT);
    json_decref(event);
}

static void name_track(const IssueTrace *trace, const char *kind, const IssueEvent *issue,
                       Phrase name) {
    write_event(trace, json_pack("{s:s, s:s, s:i, s:i, s:{s:s}}", "ph", "M", "name", kind, "pid",
                                 issue->sm + 1, "tid", issue->slot + 1, "args", "name", name.text));
}

/* In Chrome's format an SM is shown as a process, a warp slot as a thread, and a cycle as a
 * microsecond. Perfetto keeps the id 0 for the idle task, so SMs and slots count from 1. */
static void write_slice(void *context, const IssueEvent *issue) {
    IssueTrace *trace = context;
    const Instruction *instruction = &trace->launch->kernel->code.items[issue->pc];
    if (!trace->named[issue->sm])
        name_track(trace, "process_name", issue, phrase("SM %d", issue->sm));
    if (!has_bit(trace->named[issue->sm], issue->slot))
        name_track(trace, "thread_name", issue, phrase("warp slot %d", issue->slot));
    trace->named[issue->sm] |= bit(issue->slot);
    write_event(
        trace, json_pack("{s:s, s:o, s:s, s:I, s:i, s:i, s:i, s:{s:I, s:i, s:i, s:i, s:s, s:I}}",
                         "ph", "X", "name", json_of_text(instruction_text(instruction, 0).text),
                         "cat", CLASS_NAMES[instruction->op_class], "ts", (json_int_t)issue->cycle,
                         "dur", 1, "pid", issue->sm + 1, "tid", issue->slot + 1, "args", "block",
                         (json_int_t)issue->block, "warp", issue->warp, "scheduler",
                         issue->scheduler, "line", instruction->line, "mask",
                         phrase("%" PRIx64, issue->lanes).text, "ready", (json_int_t)issue->ready));
}

IssueTrace *trace_start(FILE *out, TraceFormat format, Sim *sim) {
    IssueTrace *trace = allocation_zeroed(1, sizeof *trace);
    *trace = (IssueTrace){
        .out = out,
        .format = format,
        .launch = sim_launch(sim),
        .observer = {.context = trace, .issue = format == TRACE_CSV ? write_csv_row : write_slice}};
    fputs(format == TRACE_CSV ? "cycle,sm,scheduler,block,warp,line,mask\n"
                              : "{\"traceEvents\": "
                                "[\n{\"ph\":\"M\",\"name\":\"process_sort_index\",\"pid\":1,"
                                "\"tid\":1,\"args\":{\"sort_index\":0}}",
          out);

    sim_observe(sim, &trace->observer);
    return trace;
}

void trace_finish(IssueTrace *trace, Sim *sim) {
    sim_stop_observing(sim, &trace->observer);
    if (trace->format == TRACE_CHROME)
        fputs("\n]}\n", trace->out);
    free(trace);
}
