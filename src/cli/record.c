/* The command `warploom record`, which writes a lecture or a range of cycles as a web page, an
 * asciicast or an animated picture. */
#include "cli/record.h"

#include "cli/app_setup.h"
#include "cli/output_file.h"
#include "ui/record/recording_formats.h"

typedef struct {
    const char *ending;
    void (*write)(FILE *out, const Recording *recording);
} Format;

typedef struct {
    App app;
    const Options *options;
    const Format *format;
    RecordingPlan plan;
} RecordJob;

static void read_plan(ErrorContext *errors, void *context) {
    RecordJob *job = context;
    const Options *options = job->options;
    const char *range = option(options, OPTION_CYCLES);
    job->plan = (RecordingPlan){.is_lecture = job->app.screen.document->steps.count > 0,
                                .last = NEVER,
                                .is_for_page = job->format->write == recording_write_page,
                                .index_link = option(options, OPTION_INDEX),
                                .next_link = option(options, OPTION_NEXT)};
    if (!job->plan.is_for_page && (job->plan.index_link || job->plan.next_link))
        error_raise(errors, (Span){0},
                    "--index and --next are links of a web page, so give -o FILE.html");
    job->plan.is_lecture &= !range && !app_setup_names_moment(options) &&
                            !option(options, OPTION_VIEW) && !option(options, OPTION_VARIANT);
    job->plan.first = job->app.screen.cycle;
    if (!range)
        return;
    Span text = span_from_option(errors->arena, "--cycles", range);
    const char *dots = strstr(text.at, "..");
    if (!dots)
        error_raise(errors, text, "expected FIRST..LAST, as in 0..100 or 50..end");
    Span first = span_trim(span_between(text, text.at, dots)),
         last = span_trim(span_between(text, dots + 2, span_end(text)));
    job->plan.first =
        first.length ? expr_in_range(errors, first, &(Names){0}, "the first cycle", 0, NEVER - 2)
                     : 0;
    if (last.length && !span_is(last, "end"))
        job->plan.last =
            expr_in_range(errors, last, &(Names){0}, "the last cycle", job->plan.first, NEVER - 2);
}

static const Format *format_of(const char *path) {
    static const Format formats[] = {{.ending = ".html", .write = recording_write_page},
                                     {.ending = ".cast", .write = recording_write_asciicast},
                                     {.ending = ".svg", .write = recording_write_animation}};
    for (size_t i = 0; path && i < COUNT(formats); i++)
        if (text_ends_with(path, formats[i].ending))
            return &formats[i];
    return NULL;
}

static bool write_recording(RecordJob *job, const char *path, Error *error) {
    if (scenario_reads(job->app.screen.run->scenario, path)) {
        output_refuse_overwrite(path, error);
        return false;
    }
    Recording recording;
    bool succeeded = recording_capture(&recording, &job->app, job->plan, error);
    FILE *out = succeeded ? output_open(path, error) : NULL;
    if (out)
        job->format->write(out, &recording);
    if (out && recording.stride > 1 && !job->plan.is_lecture)
        fprintf(
            stderr,
            "warploom: the recording has a frame for every %s; --cycles takes a shorter range\n",
            phrase_count(recording.stride, "cycle").text);
    recording_free(&recording);
    return out && output_close(out, path, error);
}

ExitStatus command_record(const Options *options, Error *error) {
    const char *path = option(options, OPTION_OUTPUT);
    RecordJob job = {.options = options, .format = format_of(path)};
    if (!job.format) {
        error_set(error, (Span){0},
                  "give -o FILE.html for a web page, -o FILE.cast for an asciicast, or -o FILE.svg "
                  "for an animated picture");
        return STATUS_BAD_INPUT;
    }
    bool succeeded =
        app_setup_open(&job.app, options, error) && app_setup_seek(&job.app, options, error) &&
        error_try(&job.app.arena, error, read_plan, &job) && write_recording(&job, path, error);
    app_free(&job.app);
    return succeeded ? STATUS_OK : STATUS_BAD_INPUT;
}
