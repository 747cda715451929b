/* Checks many recordings, each by itself, into one table. */
#include "core/options.h"
#include "io/stream/find_paths.h"
#include "io/studies/bids.h"
#include "io/text/csv_writer.h"
#include "io/text/xml.h"

#include <retino/files.h>

#include <math.h>
#include <string.h>

struct retino_study {
    rt_arena arena;
    rt_buffer paths;
    int64_t count;
};

void retino_study_free(retino_study *study) {
    if (!study)
        return;
    rt_arena arena = study->arena;
    rt_buffer_free(&study->paths);
    rt_arena_free(&arena);
}

/* Any other folder may be one recording, as Open Ephys writes it. */
static retino_status add_path(retino_context *context, const char *path, retino_study *study) {
    int64_t before = study->count;
    RT_CHECK(rt_list_recordings(context, &study->arena, path, &study->paths, &study->count));
    rt_path_list list = {context, &study->arena, &study->paths, study->count};
    if (study->count == before && rt_keep_path(&list, path, NULL))
        study->count++;
    return study->arena.status;
}

retino_status retino_study_open(retino_context *context, const char *const *paths, int64_t count,
                                retino_study **out) {
    rt_arena arena = {0};
    retino_study *study = RT_NEW(context, &arena, retino_study, 1);
    retino_status status = arena.status;
    if (study)
        study->arena = arena;
    for (int64_t i = 0; status == RETINO_OK && i < count; i++)
        status = add_path(context, paths[i], study);
    *out = status == RETINO_OK ? study : NULL;
    if (!*out)
        retino_study_free(study);
    return status;
}

const char *retino_study_recording(const retino_study *study, int64_t index) {
    return index >= 0 && index < study->count ? ((const char *const *)study->paths.data)[index]
                                              : NULL;
}

retino_status retino_check_file(retino_context *context, const char *path, const retino_places *map,
                                const retino_read_options *reading,
                                const retino_check_options *given, retino_model **model) {
    retino_status status;
    rt_arena arena = {0};
    retino_source *source = NULL;
    retino_places *own = NULL;
    retino_check_options options;
    const char *electrodes = NULL;
    *model = NULL;
    RT_TRY(rt_options_adopt(context, retino_check_option_set(), given, &options));
    RT_TRY(retino_source_open(context, &path, 1, reading, &source));
    if (!map && options.shape.axes == 0)
        RT_TRY(rt_find_sidecar(context, &arena, path, "_electrodes.tsv", &electrodes));
    if (electrodes)
        RT_TRY(retino_places_open(context, electrodes, &own));
    status = retino_check(context, source, own ? own : map, &options, model);
cleanup:
    retino_places_free(own);
    retino_source_free(source);
    rt_arena_free(&arena);
    return status;
}

/* As "dead Fp1; swapped C3 C4". */
static retino_status list_faults(retino_context *context, const retino_model *model,
                                 rt_text *text) {
    retino_fault fault;
    RT_CHECK(rt_text_append(context, text, "", 0));
    for (int64_t i = 0; retino_fault_at(model, i, &fault, sizeof fault); i++) {
        char word[256];
        for (int64_t at = -1; at < fault.count; at++) {
            const char *name =
                at < 0 ? fault.kind : retino_model_column_name(model, fault.columns[at]);
            if (name)
                snprintf(word, sizeof word, "%s%s", at >= 0 ? " " : i > 0 ? "; " : "", name);
            else
                snprintf(word, sizeof word, " %" PRId64,
                         retino_layout_input_column(model, fault.columns[at]));
            RT_CHECK(rt_text_append(context, text, word, strlen(word)));
        }
    }
    return RETINO_OK;
}

static retino_status write_result(retino_context *context, const retino_model *model,
                                  rt_output *output, retino_study_counts *counts) {
    const char *verdict = retino_model_text(model, "verdict"),
               *doubt = retino_model_text(model, "doubt"), *reason;
    int64_t channels = 0, faulty = 0, untestable = 0;
    rt_text faults = {0};
    for (const char *own; (own = retino_check_channel(model, channels, &reason)); channels++) {
        faulty += strcmp(own, "faulty") == 0;
        untestable += reason != NULL;
    }
    ++*(doubt ? &counts->undecided : faulty ? &counts->faulty : &counts->right);
    rt_output_print(output, ",%s,%" PRId64 ",%" PRId64 ",%" PRId64 ",", verdict,
                    channels - faulty - untestable, faulty, untestable);
    rt_csv_number(output, round(1000 * retino_model_number(model, "map_agreement")) / 1000);
    retino_status status = list_faults(context, model, &faults);
    rt_output_write(output, ",", 1);
    rt_csv_text(output, status == RETINO_OK ? faults.buffer.data : "");
    rt_output_write(output, ",", 1);
    rt_csv_text(output, doubt ? doubt : "");
    rt_buffer_free(&faults.buffer);
    return status;
}

retino_status retino_study_check(retino_context *context, const retino_study *study,
                                 const retino_places *map, const retino_read_options *reading,
                                 const retino_check_options *options, const char *path,
                                 retino_study_counts *counts) {
    rt_output output;
    retino_status status = rt_output_open(context, path, RT_STUDY_FILE, &output);
    *counts = (retino_study_counts){0};
    if (status == RETINO_OK)
        rt_output_print(&output,
                        "recording,verdict,confirmed,faulty,untestable,agreement,faults,message\n");
    for (int64_t i = 0; status == RETINO_OK && i < study->count; i++) {
        retino_model *model;
        rt_note(context, RETINO_NOTE, "checking %s", retino_study_recording(study, i));
        status = retino_check_file(context, retino_study_recording(study, i), map, reading, options,
                                   &model);
        rt_csv_text(&output, retino_study_recording(study, i));
        if (status == RETINO_OK) {
            status = write_result(context, model, &output, counts);
        } else if (status != RETINO_CANCELLED) {
            rt_output_print(&output, ",failed,,,,,,");
            rt_csv_text(&output, retino_context_message(context));
            counts->failed++;
            status = RETINO_OK;
        }
        rt_output_write(&output, "\n", 1);
        retino_model_free(model);
    }
    return rt_output_close(context, &output, status);
}
