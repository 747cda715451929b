#include "core/shape.h"
#include "io/pictures/tiff_order.h"
#include "io/stream/candidates.h"
#include "io/text/xml.h"
#include "platform/files.h"

#include <stdio.h>

typedef struct ome_reader {
    const char *file; /* its name, without the folder */
    rt_page_order image, chosen;
    char name[256];
    int64_t height, width;
    int64_t page; /* that the current TiffData names, or -1 if that is in another file */
    bool is_regular;
    rt_candidates candidates;
} ome_reader;

static retino_status begin_ome(rt_xml *xml, const char *name, const char **attributes) {
    static const char *const sizes[] = {"SizeC", "SizeZ", "SizeT"};
    static const char *const firsts[] = {"FirstC", "FirstZ", "FirstT"};
    ome_reader *self = xml->user;
    rt_page_order *image = &self->image;
    if (strcmp(name, "Image") == 0) {
        const char *own = rt_xml_attribute(attributes, "Name");
        snprintf(self->name, sizeof self->name, "%s",
                 *own ? own : rt_xml_attribute(attributes, "ID"));
    }
    if (strcmp(name, "Pixels") == 0) {
        *image = (rt_page_order){.first_page = -1};
        self->height = rt_count_in(rt_xml_attribute(attributes, "SizeY"), 1);
        self->width = rt_count_in(rt_xml_attribute(attributes, "SizeX"), 1);
        for (int axis = 0; axis < RT_STACK_AXES; axis++)
            image->size[axis] =
                RT_MAX(rt_count_in(rt_xml_attribute(attributes, sizes[axis]), 1), 1);
        rt_set_page_steps(image, rt_xml_attribute(attributes, "DimensionOrder"));
    }
    /* The colours of such a picture share a page. */
    if (strcmp(name, "Channel") == 0 && image->size[RT_CHANNELS] > 1 &&
        rt_count_in(rt_xml_attribute(attributes, "SamplesPerPixel"), 1) ==
            image->size[RT_CHANNELS]) {
        for (int axis = RT_SLICES; axis < RT_STACK_AXES; axis++)
            image->step[axis] /=
                image->step[axis] > image->step[RT_CHANNELS] ? image->size[RT_CHANNELS] : 1;
        image->size[RT_CHANNELS] = 1;
    }
    if (strcmp(name, "TiffData") == 0) {
        self->page = rt_count_in(rt_xml_attribute(attributes, "IFD"), 0);
        int64_t start = self->page;
        for (int axis = 0; axis < RT_STACK_AXES; axis++)
            start -= rt_count_in(rt_xml_attribute(attributes, firsts[axis]), 0) * image->step[axis];
        self->is_regular = start == (image->first_page < 0 ? self->page : image->first_page);
    }
    const char *file = strcmp(name, "UUID") == 0 ? rt_xml_attribute(attributes, "FileName") : "";
    if (*file && strcmp(file, self->file) != 0)
        self->page = -1;
    return RETINO_OK;
}

/* A file of a set describes the images of all the others too. */
static retino_status end_ome(rt_xml *xml, const char *name) {
    ome_reader *self = xml->user;
    rt_page_order *image = &self->image;
    if (strcmp(name, "TiffData") == 0) {
        image->is_irregular |= !self->is_regular;
        image->first_page = image->first_page < 0 ? self->page : image->first_page;
    }
    if (strcmp(name, "Pixels") != 0)
        return RETINO_OK;
    retino_shape shape = {3, {rt_count_pages(image), self->height, self->width}};
    if (self->chosen.size[RT_CHANNELS] == 0)
        self->chosen = *image;
    if (image->first_page >= 0 && rt_offer_candidate(&self->candidates, self->name, &shape))
        self->chosen = *image;
    return RETINO_OK;
}

retino_status rt_read_ome(retino_context *context, const char *path, const char *description,
                          const char *key, rt_page_order *self) {
    ome_reader reader = {rt_file_name(path), .candidates = {path, key}};
    RT_CHECK(rt_xml_parse_text(context, path, description, (rt_xml_handlers){begin_ome, end_ome},
                               &reader));
    if (reader.candidates.count > 1)
        RT_CHECK(rt_settle_candidates(context, &reader.candidates));
    *self = reader.chosen.size[RT_CHANNELS] ? reader.chosen : *self;
    self->is_one_of_several = reader.candidates.count > 1;
    return RETINO_OK;
}
