#include "io/pictures/tiff_stack.h"

#include "io/text/xml.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_COLOURS 4 /* tifffile calls the first axis of any stack for ImageJ its channels */

enum {
    CHANNELS,
    SLICES,
    TIMES,
    AXES
};

typedef struct stack {
    int64_t size[AXES];
    int64_t step[AXES]; /* in pages */
    int images;
    bool is_irregular;
} stack;

static int64_t count_in(const char *text, int64_t absent) {
    long long count = *text ? strtoll(text, NULL, 10) : absent;
    return RT_MAX(RT_MIN(count, 1 << 20), 0);
}

/* `order` has the letters C, Z and T, with the fastest axis first. */
static void set_steps(stack *self, const char *order) {
    static const char letters[] = "CZT";
    int64_t step = 1;
    for (int axes = 0; *order && axes < AXES; order++) {
        const char *letter = strchr(letters, *order);
        if (!letter)
            continue;
        self->step[letter - letters] = step;
        step *= self->size[letter - letters];
        axes++;
    }
}

static int64_t imagej_count(const char *description, const char *key) {
    const char *line = strstr(description, key);
    return line ? RT_MAX(count_in(line + strlen(key), 1), 1) : 1;
}

static retino_status begin_ome(rt_xml *xml, const char *name, const char **attributes) {
    static const char *const sizes[] = {"SizeC", "SizeZ", "SizeT"};
    static const char *const firsts[] = {"FirstC", "FirstZ", "FirstT"};
    stack *self = xml->user;
    if (strcmp(name, "Pixels") == 0 && self->images++ == 0) {
        for (int axis = 0; axis < AXES; axis++)
            self->size[axis] = RT_MAX(count_in(rt_xml_attribute(attributes, sizes[axis]), 1), 1);
        set_steps(self, rt_xml_attribute(attributes, "DimensionOrder"));
    }
    /* The colours of such a picture share a page. */
    if (strcmp(name, "Channel") == 0 &&
        count_in(rt_xml_attribute(attributes, "SamplesPerPixel"), 1) == self->size[CHANNELS])
        self->size[CHANNELS] = 1;
    if (strcmp(name, "TiffData") == 0 && self->images == 1) {
        int64_t page = 0;
        for (int axis = 0; axis < AXES; axis++)
            page += count_in(rt_xml_attribute(attributes, firsts[axis]), 0) * self->step[axis];
        self->is_irregular |= page != count_in(rt_xml_attribute(attributes, "IFD"), 0);
    }
    return RETINO_OK;
}

static retino_status read_description(retino_context *context, const char *description,
                                      const rt_frame *first, int64_t count, stack *self) {
    /* Past 4 GB, ImageJ and tifffile write one page, with the others' values after it. */
    bool is_imagej = strncmp(description, "ImageJ=", 7) == 0;
    if ((is_imagej && imagej_count(description, "\nimages=") > count) ||
        (*description == '{' && strstr(description, "\"truncated\": true")))
        return rt_bad_picture(context, first,
                              "it has fewer pages than its description says; save it as BigTIFF or "
                              "as separate frames");
    if (is_imagej) {
        self->size[CHANNELS] = imagej_count(description, "\nchannels=");
        self->size[SLICES] = imagej_count(description, "\nslices=");
        self->size[TIMES] = imagej_count(description, "\nframes=");
        set_steps(self, "CZT");
    } else if (*description == '<' && strstr(description, "<OME")) {
        return rt_xml_parse_text(context, first->path, description, (rt_xml_handlers){begin_ome},
                                 self);
    }
    return RETINO_OK;
}

static retino_status gather_channels(retino_context *context, const stack *self, rt_frame *pages,
                                     int64_t count) {
    rt_arena arena = {0};
    int64_t channels = self->size[CHANNELS], step = self->step[CHANNELS];
    rt_frame *given = RT_NEW(context, &arena, rt_frame, count);
    retino_status status = arena.status;
    if (given)
        memcpy(given, pages, sizeof *pages * (size_t)count);
    for (int64_t page = 0; given && page < count; page++) {
        int64_t frame = page / (step * channels) * step + page % step;
        given[page].planes = (int32_t)channels;
        pages[frame * channels + page / step % channels] = given[page];
    }
    rt_arena_free(&arena);
    return status;
}

retino_status rt_arrange_stack(retino_context *context, const char *description, rt_frame *pages,
                               int64_t count) {
    stack self = {{1, 1, 1}};
    RT_CHECK(read_description(context, description, pages, count, &self));
    if (self.size[SLICES] > 1 && self.size[TIMES] > 1)
        rt_note(context, RETINO_WARNING,
                "%s has %" PRId64 " slices at each of %" PRId64 " times, and each is read as a row",
                pages->path, self.size[SLICES], self.size[TIMES]);
    if (self.size[CHANNELS] == count && count > MOST_COLOURS) {
        rt_note(context, RETINO_NOTE,
                "%s calls its %" PRId64 " pages channels of one frame; each is read as a row",
                pages->path, count);
        return RETINO_OK;
    }
    if (self.size[CHANNELS] == 1)
        return RETINO_OK;
    if (self.is_irregular || self.step[CHANNELS] == 0 ||
        count % (self.step[CHANNELS] * self.size[CHANNELS]) != 0 ||
        count < self.size[CHANNELS] * self.size[SLICES] * self.size[TIMES])
        return rt_bad_picture(context, pages,
                              "its channels lie in several files, or in no regular order; save it "
                              "as one hyperstack, or one channel at a time");
    return gather_channels(context, &self, pages, count);
}
