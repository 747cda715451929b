/* What a file of sites, anchors, a map or a truth says, before it meets a table. */
#ifndef RT_LAYOUT_GEOMETRY_PLACES_H
#define RT_LAYOUT_GEOMETRY_PLACES_H

#include "core/source.h"
#include "layout/geometry/globe.h"

#include <retino/places.h>

#define RT_PLACE_AXES 3           /* x, y and z */
#define RT_LARGEST_COORDINATE 1e9 /* so that a cell fits an int32_t */

enum {
    RT_CELLS,
    RT_POINTS
};

typedef struct rt_place_record {
    int64_t line;   /* in the file, or the entry's number */
    double number;  /* of its column; NaN when not given */
    double channel; /* the input's, which it keeps where its column is set aside; NaN for none */
    const char *name, *site; /* each may be NULL */
    int32_t shank;
    bool is_on_back;             /* of a probe with two sides */
    double at[2][RT_PLACE_AXES]; /* (col, row, layer) and (x, y, z); NaN when not known */
} rt_place_record;

struct retino_places {
    rt_arena arena;
    rt_buffer list;
    const char *name, *line_word; /* for messages */
    const char *units;            /* NULL when not known */
    int32_t count;
    int axes[2];      /* of the cells and of the points; 0 for a kind that is not given */
    double x_stretch; /* makes a degree of longitude as long as one of latitude */
    bool is_in_degrees;
    rt_globe_extent extent; /* of places in degrees */
    bool has_numbers, has_names, has_shanks;
    bool has_local_shanks; /* each has coordinates of its own in the file, as a probe of its own has
                            */
    bool counts_from_zero; /* by its format's rule, so there is nothing to infer */
    bool is_template;      /* a cap's standard places, of which a recording uses some */
    const char *probe;     /* probeinterface's JSON, whose contacts these are; may be NULL */
};

/* NULL when memory runs out. */
retino_places *rt_places_new(retino_context *context, const char *name, const char *line_word);

/* Adds an entry of which nothing is known yet. */
retino_status rt_places_add(retino_context *context, retino_places *places, int64_t line,
                            rt_place_record **entry);

/* Contacts on a plane, in micrometres, whose channels count from 0. */
retino_places *rt_new_probe(retino_context *context, const char *name, const char *line_word);

/* `channel` is NaN for a contact that is not wired. */
retino_status rt_add_probe_contact(retino_context *context, retino_places *probe, int64_t line,
                                   double channel, double shank, double x, double y);

/* Ends a constructor: gives the caller the places, or frees them after a failure. */
retino_status rt_places_deliver(retino_status status, retino_places *places, retino_places **out);

/* Makes the source the owner of the map that its files hold. */
void rt_give_places(retino_source *source, retino_places *places);

bool rt_are_same_places(const retino_places *a, const retino_places *b);

/* Whether the places of that kind differ along an axis, of which x is 0. */
bool rt_varies_along(const retino_places *places, int kind, int axis);

/* Numbers the shanks of `count` contacts from their names: by the digits that those end in, if that
 * tells them all apart, and else from 0 in the names' order. */
retino_status rt_number_shanks(retino_context *context, const char *const *names, int64_t count,
                               int32_t *shanks);

static inline rt_place_record *rt_record_at(const retino_places *places, int64_t index) {
    return (rt_place_record *)places->list.data + index;
}

/* RT_CELLS or RT_POINTS: the one preferred, unless it has too few axes. */
static inline int rt_places_kind(const retino_places *places, int preferred, int axes) {
    return places->axes[preferred] >= axes ? preferred : !preferred;
}

/* Writes the entry's place in the order of a shape's axes. False when it is not known. */
bool rt_record_place(const rt_place_record *entry, int kind, int axes, double *place);

/* Takes a point's x to the scale of its y: a longitude is unwrapped and shrunk. */
static inline double rt_scaled_x(const retino_places *places, double x) {
    return places->is_in_degrees ? rt_unwrap_longitude(&places->extent, x) * places->x_stretch : x;
}

/* Puts the file and the entry's line before the cause. */
#define RT_FAIL_AT(context, places, entry, ...)                                                    \
    (rt_set_message(context, __VA_ARGS__),                                                         \
     rt_prefix_message(context, "%s, %s %" PRId64, (places)->name, (places)->line_word,            \
                       (entry)->line),                                                             \
     RETINO_BAD_INPUT)

#endif
