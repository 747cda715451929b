#include "core/options.h"
#include "io/sound/spectrogram.h"

#include <string.h>

#define FIELD(name) offsetof(retino_spectrogram_options, name)

static const retino_option spectrogram_options[] = {
    {"log", RETINO_OPTION_FLAG, FIELD(log), .help = "take ln(1 + magnitude)"},
    {"bins", RETINO_OPTION_INTEGER, FIELD(bins), "N", "the lowest frequencies to keep", 30, 1,
     65536, NULL},
    {"frames", RETINO_OPTION_INTEGER, FIELD(frames), "N", "consecutive frames in an example", 30, 1,
     65536, NULL},
    {"window", RETINO_OPTION_INTEGER, FIELD(window), "SAMPLES", "the length of a frame", 1024, 2,
     1 << 20, NULL},
    {"hop", RETINO_OPTION_INTEGER, FIELD(hop), "SAMPLES", "from one frame to the next", 256, 1,
     1 << 20, NULL},
    {"samples", RETINO_OPTION_INTEGER, FIELD(samples), "N",
     "how much of each recording to use; 0 takes it all", 600000, 0, 1e12, NULL},
    {"rate", RETINO_OPTION_INTEGER, FIELD(rate), "HZ",
     "the rate at which those samples count; other rates get as many seconds", 22050, 1, 1e9, NULL},
    {"rows", RETINO_OPTION_TEXT, FIELD(rows), "START:STOP",
     .help = "use only these samples of each recording, counting from 0 and without STOP"},
    {"columns", RETINO_OPTION_TEXT, FIELD(columns), "LIST",
     .help = "use only these channels: numbers from 0 and ranges, with commas between"},
};

static const retino_option_set option_set = {sizeof(retino_spectrogram_options),
                                             spectrogram_options, RT_COUNT_OF(spectrogram_options)};

const retino_option_set *retino_spectrogram_option_set(void) {
    return &option_set;
}

void retino_spectrogram_options_init(retino_spectrogram_options *options, size_t size) {
    rt_options_init(&option_set, options, size);
}

retino_status retino_source_from_sound(retino_context *context, const char *const *paths,
                                       int64_t count, const retino_spectrogram_options *given,
                                       retino_source **source) {
    retino_spectrogram_options options;
    *source = NULL;
    RT_CHECK(rt_options_adopt(context, &option_set, given, &options));
    if (count < 1)
        return RT_FAIL(context, RETINO_BAD_OPTION, "no input file was named");
    if (options.bins > options.window / 2 + 1)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a --window of %" PRId64 " has only %" PRId64 " bins", options.window,
                       options.window / 2 + 1);
    if (options.rows && strchr(options.rows, ':') != strrchr(options.rows, ':'))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a spectrogram's --rows take no STEP, which would change the sample rate");
    return rt_open_spectrograms(context, paths, count, &options, source);
}
