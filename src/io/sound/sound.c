#include "io/sound/sound.h"

#include "core/shape.h"
#include "platform/files.h"
#include "platform/text.h"

#include <errno.h>
#include <sndfile.h>
#include <string.h>

typedef struct sound_source {
    retino_source base;
    FILE *bytes;
    SNDFILE *file;
} sound_source;

/* libsndfile reads through these, as it cannot open a path in UTF-8 on Windows. */
static sf_count_t file_size(void *file) {
    rt_file_facts facts;
    rt_facts_of_descriptor(fileno(file), &facts);
    return facts.size;
}

static sf_count_t tell(void *file) {
    return ftello(file);
}

static sf_count_t seek(sf_count_t offset, int origin, void *file) {
    return fseeko(file, offset, origin) == 0 ? ftello(file) : -1;
}

static sf_count_t read_bytes(void *bytes, sf_count_t size, void *file) {
    return (sf_count_t)fread(bytes, 1, (size_t)size, file);
}

static void start_decoding(sound_source *self, SF_INFO *facts) {
    SF_VIRTUAL_IO calls = {file_size, seek, read_bytes, NULL, tell};
    if (self->file)
        sf_close(self->file);
    rewind(self->bytes);
    self->file = sf_open_virtual(&calls, SFM_READ, facts, self->bytes);
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    SNDFILE *file = ((sound_source *)source)->file;
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, 1, rt_source_row_bytes(source)));
    sf_count_t got = source->type == RETINO_INT16
                         ? sf_readf_short(file, source->buffer.data, rows)
                         : sf_readf_double(file, source->buffer.data, rows);
    if (got < rows)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s is cut off or damaged after sample %" PRId64,
                       source->name, source->position + (int64_t)got);
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

/* Not a seek, which fails in a file that does not know its length. */
static retino_status rewind_rows(retino_context *context, retino_source *source) {
    sound_source *self = (sound_source *)source;
    SF_INFO facts = {0};
    start_decoding(self, &facts);
    if (self->file && facts.channels == source->columns)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_IO_ERROR, "cannot read %s twice", source->name);
}

/* An encoder that writes into a pipe cannot go back to put the length in. */
static retino_status count_samples(retino_context *context, sound_source *self) {
    retino_source *source = &self->base;
    int64_t most = rt_block_rows((size_t)source->columns * sizeof(short));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, most, source->columns, sizeof(short)));
    source->rows = 0;
    source->can_seek = false;
    for (sf_count_t got = most; got == most; source->rows += got) {
        RT_CHECK(rt_poll(context));
        got = sf_readf_short(self->file, source->buffer.data, most);
    }
    if (sf_error(self->file) != SF_ERR_NO_ERROR)
        rt_note(context, RETINO_WARNING,
                "%s does not give its length, and what follows sample %" PRId64 " is no sound",
                source->name, source->rows);
    return rewind_rows(context, source);
}

static retino_status seek_row(retino_context *context, retino_source *source, int64_t row) {
    if (sf_seek(((sound_source *)source)->file, row, SEEK_SET) != row)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s is cut off or damaged before sample %" PRId64,
                       source->name, row);
    return RETINO_OK;
}

static void close_sound(retino_source *source) {
    if (((sound_source *)source)->file)
        sf_close(((sound_source *)source)->file);
    if (((sound_source *)source)->bytes)
        fclose(((sound_source *)source)->bytes);
}

/* libsndfile shortens a WAV, AIFF or AU file to what is there, and says so only in its log. */
static void warn_if_cut_off(retino_context *context, const sound_source *self) {
    char log[4096] = "";
    sf_command(self->file, SFC_GET_LOG_INFO, log, sizeof log);
    const char *line = rt_find_in_any_case(log, "\ndata :");
    line = line ? line : strstr(log, " SSND :");
    line = line ? line : strstr(log, "Data Size");
    if (line && rt_find_bytes(line, strcspn(line + 1, "\n"), "should be", 9))
        rt_note(context, RETINO_WARNING, "%s is cut off; it ends after %" PRId64 " samples",
                self->base.name, self->base.rows);
}

retino_status rt_sound_samples(retino_context *context, const char *path, int *rate,
                               retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_sound, seek_row};
    sound_source *self = rt_source_new(context, &kind, sizeof *self, path);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    SF_INFO facts = {0};
    if (!(self->bytes = rt_open_path(path, RT_TO_READ)))
        RT_TRY(RT_FAIL(context, RETINO_IO_ERROR, "cannot read %s: %s", path, strerror(errno)));
    start_decoding(self, &facts);
    bool is_flac = (facts.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC;
    if (!self->file || facts.frames < 0 || (facts.frames == SF_COUNT_MAX && !is_flac))
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "cannot read %s as sound: %s", path,
                       self->file ? "it is cut off" : sf_strerror(NULL)));
    bool is_short = (facts.format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16;
    retino_shape row_shape = rt_shape_1d(facts.channels);
    /* A lossy decoder need not give the same samples after a jump. */
    self->base.can_seek = facts.seekable && (facts.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_OGG;
    *rate = facts.samplerate;
    RT_TRY(rt_source_describe(context, &self->base, is_short ? RETINO_INT16 : RETINO_FLOAT64,
                              facts.frames, &row_shape));
    if (facts.frames == SF_COUNT_MAX)
        RT_TRY(count_samples(context, self));
    double *unit = RT_NEW(context, &self->base.arena, double, facts.channels);
    RT_TRY(self->base.arena.status);
    for (int channel = 0; channel < facts.channels; channel++)
        unit[channel] = is_short ? 0x1p-15 : 1;
    self->base.unit = unit;
    warn_if_cut_off(context, self);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}

retino_status rt_open_sound(retino_context *context, const rt_input_file *file,
                            retino_source **source) {
    int rate = 0;
    RT_CHECK(rt_sound_samples(context, file->path, &rate, source));
    (*source)->rate = rate;
    rt_note(context, RETINO_NOTE,
            "%s: a row per sample and a column per channel; `retino spectrogram` makes images",
            file->path);
    return RETINO_OK;
}
