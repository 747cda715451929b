/* Runs small jobs through the public API, failing each of their allocations in turn.
 * With the arguments table|pictures|sound FILE OPTIONS, it does so for the reading of that file. */
#include "failing_allocator.h"
#include "support.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ROWS = 60,
    HEIGHT = 3,
    WIDTH = 4,
    COLUMNS = HEIGHT * WIDTH /* as the fixtures have */
};

typedef struct job {
    retino_status (*run)(const struct job *self);
    const char *options; /* as in "method=isomap shape=3x4" */
    const char *input, *output;
    enum {
        REALS,
        BYTES,
        SHORTS,
        GAPS, /* also a constant column, a duplicate and noise */
        WIDE
    } table;
    bool retries; /* it tries a failed step again, so all later allocations fail too */
    bool is_long; /* too long to start afresh for each allocation */
} job;

/* What a job has made. It is freed after the job, as a caller would, wherever the job stopped. */
static struct {
    retino_source *input, *output;
    retino_model *model, *other_model;
    retino_moments *moments, *other_moments;
    retino_places *places;
    void *options, *bytes;
} made;

static void free_made(void) {
    retino_source_free(made.output);
    retino_source_free(made.input);
    retino_model_free(made.other_model);
    retino_model_free(made.model);
    retino_moments_free(made.other_moments);
    retino_moments_free(made.moments);
    retino_places_free(made.places);
    free(made.options);
    free(made.bytes);
    memset(&made, 0, sizeof made);
}

static uint8_t *bytes;
static int16_t shorts[ROWS][COLUMNS];
static double reals[ROWS][COLUMNS], gaps[ROWS][COLUMNS];
static double lattice[COLUMNS][2], scattered[COLUMNS][2];

static void make_tables(void) {
    bytes = smooth_pictures(ROWS, HEIGHT, WIDTH);
    for (int64_t row = 0; row < ROWS; row++) {
        for (int64_t column = 0; column < COLUMNS; column++) {
            uint8_t value = bytes[row * COLUMNS + column];
            shorts[row][column] = (int16_t)(7 * value);
            reals[row][column] = value / 7.0;
            gaps[row][column] = (row + column) % 17 ? value / 7.0 : NAN;
        }
        gaps[row][0] = 1;
        gaps[row][1] = gaps[row][2];
        gaps[row][3] = rt_random_between(&dice, 0, 1);
    }
    for (int column = 0; column < COLUMNS; column++) {
        for (int axis = 0; axis < 2; axis++) {
            lattice[column][axis] = axis ? column % WIDTH : floor((double)column / WIDTH);
            scattered[column][axis] = lattice[column][axis] + rt_random_between(&dice, -0.3, 0.3);
        }
    }
}

static retino_status open_table(const job *self) {
    const void *tables[] = {reals, bytes, shorts, gaps, reals};
    retino_type type = self->table == BYTES    ? RETINO_UINT8
                       : self->table == SHORTS ? RETINO_INT16
                                               : RETINO_FLOAT64;
    if (self->table == WIDE) /* too little for the correlation matrix */
        retino_context_set_memory(context, (int64_t)15 * COLUMNS * COLUMNS);
    RT_CHECK(
        retino_source_from_memory(context, tables[self->table], type, ROWS, COLUMNS, &made.input));
    static const char *const names[COLUMNS] = {"s0", "s1", "s2", "s3", "s4",  "s5",
                                               "s6", "s7", "s8", "s9", "s10", "s11"};
    return retino_source_set_column_names(context, made.input, names);
}

static retino_status parse_options(const job *self, const retino_option_set *set) {
    static char text[128]; /* options borrow their texts */
    made.options = retino_options_new(set);
    if (!made.options) /* it has no context to leave a message in */
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory");
    snprintf(text, sizeof text, "%s", self->options ? self->options : "");
    for (char *name = strtok(text, "="); name; name = strtok(NULL, "="))
        RT_CHECK(retino_option_parse(context, set, made.options, name, strtok(NULL, " ")));
    return RETINO_OK;
}

static retino_status drain(retino_source *source) {
    const void *data;
    for (int64_t rows = 1; rows > 0;)
        RT_CHECK(retino_source_read(context, source, ROWS, &data, &rows));
    return RETINO_OK;
}

/* Fits */

static retino_status fit_with(const job *self, const char *name, const double *coordinates,
                              int64_t count, const int64_t *columns) {
    RT_CHECK(open_table(self));
    RT_CHECK(parse_options(self, retino_layout_option_set()));
    if (name) {
        RT_CHECK(retino_places_new(context, coordinates, count, 2, columns, &made.places));
        RT_CHECK(retino_option_lend(context, retino_layout_option_set(), made.options, name,
                                    made.places));
    }
    return retino_layout_fit(context, made.input, made.options, &made.model);
}

static retino_status fit(const job *self) {
    return fit_with(self, NULL, NULL, 0, NULL);
}

static retino_status fit_lattice_sites(const job *self) {
    return fit_with(self, "sites", (const double *)lattice, COLUMNS, NULL);
}

static retino_status fit_scattered_sites(const job *self) {
    return fit_with(self, "sites", (const double *)scattered, COLUMNS, NULL);
}

static retino_status fit_anchors(const job *self) {
    return fit_with(self, "anchors", (const double[]){0, 0, 0, 3, 2, 0}, 3,
                    (const int64_t[]){0, 3, 8});
}

static retino_status fit_merged_moments(const job *self) {
    static _Alignas(max_align_t) char packed[1 << 16];
    RT_CHECK(open_table(self));
    RT_CHECK(retino_moments_new(context, 0, &made.moments));
    RT_CHECK(retino_moments_add(context, made.moments, made.input, 0));
    size_t size = retino_moments_packed_size(made.moments);
    assert_in_range(size, 1, sizeof packed);
    retino_moments_pack(made.moments, packed);
    RT_CHECK(retino_moments_unpack(context, packed, size, &made.other_moments));
    RT_CHECK(retino_moments_merge(context, made.moments, made.other_moments));
    double matrix[COLUMNS * COLUMNS];
    RT_CHECK(retino_moments_correlations(context, made.moments, matrix));
    return retino_layout_fit_moments(context, made.moments, NULL, &made.model);
}

static retino_status check_against(const job *self, const double *map) {
    static const int64_t swapped[COLUMNS] = {11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0};
    RT_CHECK(open_table(self));
    RT_CHECK(retino_places_new(context, map, COLUMNS, 2, swapped, &made.places));
    RT_CHECK(retino_check(context, made.input, made.places, NULL, &made.model));
    return retino_faults_json(context, made.model, (char **)&made.bytes);
}

static retino_status check_lattice(const job *self) {
    return check_against(self, (const double *)lattice);
}

static retino_status check_scattered(const job *self) {
    return check_against(self, (const double *)scattered);
}

static retino_status embed(const job *self) {
    RT_CHECK(open_table(self));
    RT_CHECK(parse_options(self, retino_embed_option_set()));
    RT_CHECK(retino_embed(context, made.input, made.options, &made.model));
    RT_CHECK(retino_embedding_points(context, made.model, &made.output));
    return drain(made.output);
}

static retino_status som(const job *self) {
    RT_CHECK(open_table(self));
    RT_CHECK(parse_options(self, retino_som_option_set()));
    RT_CHECK(retino_som_fit(context, made.input, made.options, &made.model));
    RT_CHECK(retino_som_codebook(context, made.model, &made.output));
    return drain(made.output);
}

/* Models and files */

static retino_status load(const job *self) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, FIXTURES "/v1-%s.retino", self->input);
    return retino_model_load(context, path, &made.model);
}

static retino_status apply(const job *self) {
    RT_CHECK(load(self));
    RT_CHECK(open_table(self));
    RT_CHECK(parse_options(self, retino_apply_option_set()));
    RT_CHECK(retino_model_apply(context, made.model, made.input, made.options, &made.output));
    return self->output ? retino_source_write(context, made.output, self->output)
                        : drain(made.output);
}

static retino_status save(const job *self) {
    size_t size;
    RT_CHECK(load(self));
    RT_CHECK(retino_model_save(context, made.model, self->output));
    RT_CHECK(retino_model_pack(context, made.model, &made.bytes, &size));
    return retino_model_unpack(context, made.bytes, size, &made.other_model);
}

static retino_status export_places(const job *self) {
    retino_score score;
    RT_CHECK(load(self));
    RT_CHECK(retino_model_json(context, made.model, (char **)&made.bytes));
    RT_CHECK(retino_positions_write(context, made.model, self->output));
    RT_CHECK(retino_layout_score_file(context, made.model, self->output, &score, sizeof score));
    return retino_places_open(context, self->output, &made.places);
}

static retino_status export_probe(const job *self) {
    RT_CHECK(load(self));
    RT_CHECK(retino_kilosort_write(context, made.model, "kilosort.json"));
    remove("kilosort.json");
    RT_CHECK(retino_probe_write(context, made.model, self->output));
    return retino_places_open(context, self->output, &made.places);
}

static retino_status report(const job *self) {
    RT_CHECK(load(self));
    return retino_report_write(context, made.model, NULL, self->output);
}

static retino_status spectrogram(const job *self) {
    RT_CHECK(parse_options(self, retino_spectrogram_option_set()));
    RT_CHECK(retino_source_from_sound(context, &self->input, 1, made.options, &made.input));
    return drain(made.input);
}

static retino_status read_file(const job *self) {
    RT_CHECK(parse_options(self, retino_read_option_set()));
    RT_CHECK(retino_source_open(context, &self->input, 1, made.options, &made.input));
    RT_CHECK(drain(made.input));
    RT_CHECK(retino_source_rewind(context, made.input));
    return drain(made.input);
}

/* The trial */

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static int64_t job_index;
static int64_t doomed; /* the allocation that fails in this run; 0 for none */
static int faults;

static bool fail_the_doomed(int64_t number) {
    return number == doomed;
}

static bool fail_from_the_doomed_on(int64_t number) {
    return number >= doomed;
}

/* A child meets the failure while the parent goes on, so a long search is done only once. This
 * does not suit jobs with files, in which the two would share their place. */
static bool fail_in_a_child(int64_t number) {
    if (doomed)
        return false;
#ifdef __SANITIZE_ADDRESS__
    /* A fork takes ten times as long here, so only the plain build fails the repeats. */
    if (!is_new_call_path())
        return false;
#endif
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); /* cmocka's handler would go on to the next test */
        doomed = number;
        faults = 0;
        return true;
    }
    int outcome;
    if (waitpid(child, &outcome, 0) != child || outcome != 0) {
        print_error("job %" PRId64 " did not survive allocation %" PRId64 "\n", job_index, number);
        faults++;
    }
    return false;
}

static void expect(bool holds, const char *otherwise) {
    if (holds)
        return;
    print_error("job %" PRId64 ", allocation %" PRId64 ": %s\n", job_index, doomed, otherwise);
    print_failed_allocation();
    faults++;
}

static void try_job(const job *self, bool (*should_fail)(int64_t number)) {
    int open_files = count_entries("/proc/self/fd"), files = count_entries(".");
    retino_context *outer = context;
    watch_allocations(NULL);
    context = retino_context_new();
    retino_context_set_threads(context, 1);

    watch_allocations(should_fail);
    retino_status status = self->run(self);
    free_made();
    const char *message = retino_context_message(context);
    expect(doomed ? status == RETINO_NO_MEMORY && strstr(message, "out of memory")
                  : status == RETINO_OK,
           status == RETINO_OK ? "the failure is ignored" : message);
    retino_context_free(context);
    context = outer;
    if (self->output)
        remove(self->output);

    expect(allocations_not_freed() == 0, "memory leaks");
    expect(count_entries("/proc/self/fd") == open_files, "a file stays open");
    expect(count_entries(".") == files, "a file is left behind");
}

static void fail_each_allocation(const job *jobs, int64_t count) {
    make_tables();
    faults = 0;
    for (job_index = 0; job_index < count; job_index++) {
        const job *self = &jobs[job_index];
        try_job(self, self->is_long ? fail_in_a_child : NULL);
        if (doomed)
            _exit(faults > 0);
        int64_t allocations = allocations_tried();
        for (doomed = 1; !self->is_long && doomed <= allocations; doomed++)
            try_job(self, self->retries ? fail_from_the_doomed_on : fail_the_doomed);
        doomed = 0;
        watch_allocations(NULL);
        assert_true(allocations > 0);
    }
    assert_int_equal(faults, 0);
}

#define JOBS(name, ...)                                                                            \
    CASE(name) {                                                                                   \
        static const job jobs[] = {__VA_ARGS__};                                                   \
        fail_each_allocation(jobs, RT_COUNT_OF(jobs));                                             \
    }

// clang-format off
/* These run first, while the process is small and so forks quickly. */
JOBS(long_searches,
     {fit_scattered_sites, "effort=quick", .is_long = true},
     {fit_lattice_sites, "effort=quick", .is_long = true},
     {check_lattice, .is_long = true},
     {check_lattice, .table = GAPS, .is_long = true},
     {check_scattered, .is_long = true})

JOBS(layouts,
     {fit},
     {fit, "shape=3x4 effort=quick flip=1 scale=standard", .table = BYTES},
     {fit, "shape=3x4 effort=quick hex=1", .table = SHORTS},
     {fit, "shape=3x4 effort=quick", .table = GAPS},
     {fit, "shape=3x4 effort=quick", .table = WIDE},
     {fit, "shape=2x2x3 effort=quick remove-common=1 remove-drift=1"},
     {fit, "shape=2x3 effort=quick channels=2"},
     {fit, "shape=2x3 effort=quick share=1"},
     {fit, "shape=free effort=quick"},
     {fit, "shape=3x4 effort=quick modules=2 scale=quantile"},
     {fit, "method=isomap"},
     {fit, "method=lle"},
     {fit_anchors, "shape=3x4 effort=quick"},
     {fit_merged_moments})

JOBS(embeddings,
     {embed, "method=isomap"},
     {embed, "method=isomap landmarks=10 metric=cosine"},
     {embed, "method=isomap neighbors=1"},
     {embed, "method=lle"},
     {embed, "method=spectral"},
     {embed, "method=lle variant=ltsa"},
     {embed, "method=mvu neighbors=3 iterations=2"},
     {embed, "method=mds impute=1", .table = GAPS},
     {embed, "method=mds metric=manhattan"},
     {embed, "method=stress iterations=3"},
     {embed, "method=stress stress=nonmetric iterations=3"})

JOBS(maps,
     {som, "shape=3x3 epochs=2 clusters=3"},
     {som, "shape=4x4 epochs=1 online=1 hex=1 torus=1 init=samples", .table = GAPS})

JOBS(applying,
     {apply, NULL, "layout-grid", "images.npy"},
     {apply, "fill=mean", "layout-hex", "images.csv", GAPS},
     {apply, "image-size=9x9 rgb=1", "layout-grid"},
     {apply, NULL, "layout-isomap"},
     {apply, NULL, "layout-shared"},
     {apply, NULL, "layout-colour"},
     {apply, NULL, "layout-free"},
     {apply, NULL, "embedding-isomap"},
     {apply, NULL, "embedding-lle"},
     {apply, NULL, "embedding-pca"},
     {apply, NULL, "embedding-stress"},
     {apply, "colors=1", "som"})

JOBS(writing,
     {save, NULL, "layout-check", "model.retino"},
     {export_places, NULL, "layout-grid", "places.csv"},
     {export_probe, NULL, "layout-sites", "probe.json"},
     {report, NULL, "layout-grid", "page.html"},
     {report, NULL, "layout-check", "figure.svg"},
     {report, NULL, "embedding-isomap", "page.html"},
     {report, NULL, "som", "page.html"})
// clang-format on

static job given_file;

CASE(reading) {
    fail_each_allocation(&given_file, 1);
}

int main(int count, char **arguments) {
    if (count == 4) {
        given_file =
            (job){strcmp(arguments[1], "sound") ? read_file : spectrogram, .input = arguments[2],
                  .options = arguments[3], .retries = !strcmp(arguments[1], "pictures")};
        const struct CMUnitTest tests[] = {TEST(reading)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
    char folder[] = "out-of-memory-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {TEST(long_searches), TEST(layouts),  TEST(embeddings),
                                       TEST(maps),          TEST(applying), TEST(writing)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return chdir("..") != 0 || rmdir(folder) != 0 || failures > 0;
}
