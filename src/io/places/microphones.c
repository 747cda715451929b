/* The XML of acoular: an element `pos` for each channel in turn, in metres. */
#include "io/places/places_files.h"
#include "io/text/cells.h"
#include "io/text/xml.h"

#include <math.h>
#include <string.h>

static retino_status read_element(rt_xml *xml, const char *name, const char **attributes) {
    static const char *const axes[] = {"x", "y", "z"};
    retino_places *places = xml->user;
    rt_place_record *entry;
    if (strcmp(name, "pos") != 0)
        return RETINO_OK;
    RT_CHECK(rt_places_add(xml->context, places, rt_xml_line(xml), &entry));
    entry->number = places->count - 1;
    for (int axis = 0; axis < RT_PLACE_AXES; axis++) {
        const char *text = rt_xml_attribute(attributes, axes[axis]);
        rt_read_cell(rt_trim_cell(text, strchr(text, 0)), (rt_dialect){' ', '.'},
                     &entry->at[RT_POINTS][axis]);
        if (!(fabs(entry->at[RT_POINTS][axis]) <= RT_LARGEST_COORDINATE))
            return RT_FAIL_AT(xml->context, places, entry,
                              "%s '%.60s' is not a number of at most 1e9", axes[axis], text);
    }
    return RETINO_OK;
}

retino_status rt_read_microphones(retino_context *context, rt_stream *stream, retino_places **out) {
    retino_status status;
    rt_buffer text = {0};
    retino_places *places = *out = rt_places_new(context, stream->name, "line");
    RT_TRY(places ? RETINO_OK : RETINO_NO_MEMORY);
    places->axes[RT_POINTS] = RT_PLACE_AXES;
    places->units = "m";
    places->has_numbers = places->counts_from_zero = true;
    RT_TRY(rt_stream_read_text(context, stream, &text));
    RT_TRY(rt_xml_parse_text(context, stream->name, text.data, (rt_xml_handlers){read_element},
                             places));
    if (places->count == 0)
        status = RT_FAIL(context, RETINO_BAD_INPUT,
                         "%s has no element 'pos', as an array of acoular has for each microphone",
                         stream->name);
cleanup:
    rt_buffer_free(&text);
    return status;
}
