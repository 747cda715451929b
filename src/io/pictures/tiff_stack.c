#include "io/pictures/tiff_stack.h"

#include "io/pictures/tiff_order.h"
#include "io/text/json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_COLOURS 4 /* tifffile calls the first axis of any stack for ImageJ its channels */

static int64_t imagej_count(const char *description, const char *key) {
    const char *line = strstr(description, key);
    return line ? RT_MAX(rt_count_in(line + strlen(key), 1), 1) : 1;
}

/* tifffile gives the array's shape, and perhaps a letter for each axis. Without letters the first
 * axis counts the rows, as in any array, and the others before the picture's own are channels. */
static int64_t read_shape(const char *description, int64_t pages, rt_page_order *self) {
    json_t *document = json_loads(description, 0, NULL);
    const json_t *shape = json_object_get(document, "shape");
    const char *letters = rt_json_text(document, "axes");
    int64_t axes = (int64_t)json_array_size(shape), outer = 0, step = 1;
    for (int64_t held = 1; outer + 2 < axes && held < pages; outer++)
        held *=
            RT_MAX(RT_MIN(json_integer_value(json_array_get(shape, (size_t)outer)), 1 << 20), 1);
    for (int64_t axis = outer - 1; axis >= 0 && step <= pages; axis--) {
        int64_t size =
            RT_MAX(RT_MIN(json_integer_value(json_array_get(shape, (size_t)axis)), 1 << 20), 1);
        int letter = axis < (int64_t)strlen(letters) ? letters[axis] : 0;
        int role = letter == 'C'                                   ? RT_CHANNELS
                   : letter == 'T' || (axis == 0 && letter != 'Z') ? RT_TIMES
                   : letter == 'Z'                                 ? RT_SLICES
                                                                   : RT_CHANNELS;
        self->step[role] = self->size[role] > 1 ? self->step[role] : step;
        self->size[role] *= size;
        step *= size;
    }
    /* A file to which arrays were appended describes only the first. */
    if (pages % step != 0)
        *self = (rt_page_order){{1, 1, 1}};
    int64_t unnamed = *letters ? 0 : axes;
    json_decref(document);
    return unnamed;
}

/* As in "SI.hChannels.channelSave = [1;2]". Each frame has a page for each of those. */
static int64_t count_scanned_channels(const char *text) {
    const char *list = strstr(text, ".channelSave = [");
    int64_t count = 0;
    for (const char *at = list; at && *at && *at != ']'; at++)
        count += isdigit((unsigned char)*at) && !isdigit((unsigned char)at[1]);
    return RT_MAX(count, 1);
}

static retino_status gather_rows(retino_context *context, const rt_page_order *self,
                                 rt_frame *pages, int64_t count) {
    rt_arena arena = {0};
    const int64_t *size = self->size;
    rt_frame *given = RT_NEW(context, &arena, rt_frame, count);
    retino_status status = arena.status;
    if (given)
        memcpy(given, pages, sizeof *pages * (size_t)count);
    for (int64_t page = 0; given && page < count; page++) {
        int64_t place = page / rt_count_pages(self);
        for (int axis = RT_TIMES; axis >= RT_CHANNELS; axis--)
            place =
                place * size[axis] + (size[axis] > 1 ? page / self->step[axis] % size[axis] : 0);
        given[page].planes = size[RT_CHANNELS] > 1 ? (int32_t)size[RT_CHANNELS] : 0;
        given[page].slices =
            size[RT_SLICES] > 1 && size[RT_TIMES] > 1 ? (int32_t)size[RT_SLICES] : 0;
        pages[place] = given[page];
    }
    rt_arena_free(&arena);
    return status;
}

/* Whether the steps number the pages one by one. */
static bool is_regular(const rt_page_order *self, int64_t count) {
    int64_t last = 0;
    for (int axis = 0; axis < RT_STACK_AXES; axis++)
        last += (self->size[axis] - 1) * self->step[axis];
    return !self->is_irregular && last + 1 == rt_count_pages(self) &&
           count % rt_count_pages(self) == 0;
}

static retino_status arrange(retino_context *context, const rt_page_order *self, rt_frame *pages,
                             int64_t count) {
    if (self->size[RT_CHANNELS] == count && count > MOST_COLOURS) {
        rt_note(context, RETINO_NOTE,
                "%s calls its %" PRId64 " pages channels of one frame; each is read as a row",
                pages->path, count);
        return RETINO_OK;
    }
    if (self->size[RT_CHANNELS] == 1 && (self->size[RT_SLICES] == 1 || self->size[RT_TIMES] == 1))
        return RETINO_OK;
    if (!is_regular(self, count))
        return rt_bad_picture(
            context, pages,
            "its channels or slices lie in several files, or in no regular order; save it "
            "as one hyperstack, or one channel at a time");
    return gather_rows(context, self, pages, count);
}

/* tifffile takes an axis of 3 or 4 before the picture's own for the planes of a colour. */
static retino_status undo_colours(retino_context *context, int samples, int64_t axes,
                                  rt_buffer *frames, int64_t first, int64_t *count) {
    rt_frame *pages = (rt_frame *)frames->data + first, page = *pages;
    for (int64_t i = 0; i < *count - first; i++)
        pages[i].keeps_alpha = true;
    if (axes != 3 || *count - first != 1)
        return RETINO_OK;
    RT_CHECK(rt_buffer_reserve(context, frames, first + samples, 1, sizeof page));
    for (*count = first, page.sample = 1; page.sample <= samples; page.sample++)
        ((rt_frame *)frames->data)[(*count)++] = page;
    return RETINO_OK;
}

retino_status rt_arrange_stack(retino_context *context, const rt_tiff_notes *notes, const char *key,
                               rt_buffer *frames, int64_t first, int64_t *count) {
    rt_page_order self = {{1, 1, 1}};
    rt_frame *pages = (rt_frame *)frames->data + first;
    const char *description = notes->description;
    int64_t held = *count - first;
    /* Past 4 GB, ImageJ and tifffile write one page, with the others' values after it. */
    bool is_imagej = strncmp(description, "ImageJ=", 7) == 0;
    if ((is_imagej && imagej_count(description, "\nimages=") > held) ||
        (*description == '{' && strstr(description, "\"truncated\": true")))
        return rt_bad_picture(context, pages,
                              "it has fewer pages than its description says; save it as BigTIFF or "
                              "as separate frames");
    if (is_imagej) {
        self.size[RT_CHANNELS] = imagej_count(description, "\nchannels=");
        self.size[RT_SLICES] = imagej_count(description, "\nslices=");
        self.size[RT_TIMES] = imagej_count(description, "\nframes=");
        rt_set_page_steps(&self, "CZT");
    } else if (*description == '<' && strstr(description, "<OME")) {
        RT_CHECK(rt_read_ome(context, pages->path, description, key, &self));
    } else if (*description == '{') {
        int64_t axes = read_shape(description, held, &self);
        if (axes > 0 && notes->separate_samples > 1)
            return undo_colours(context, notes->separate_samples, axes, frames, first, count);
    } else {
        self.size[RT_CHANNELS] =
            RT_MAX(count_scanned_channels(notes->software), count_scanned_channels(description));
        rt_set_page_steps(&self, "CZT");
    }
    if (self.is_one_of_several) {
        if (self.is_irregular || self.first_page + rt_count_pages(&self) > held)
            return rt_bad_picture(
                context, pages,
                "the pages of its images are mixed or missing; save one image to a file");
        held = rt_count_pages(&self);
        memmove(pages, pages + self.first_page, sizeof *pages * (size_t)held);
        *count = first + held;
    }
    return arrange(context, &self, pages, held);
}
