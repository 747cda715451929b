/* A layout's channels as the contacts of a probe. */
#ifndef RT_IO_PLACES_CONTACTS_H
#define RT_IO_PLACES_CONTACTS_H

#include "layout/model/layout.h"

typedef struct rt_contact {
    int32_t channel, site, shank; /* the site is -1 without known sites */
    int32_t layer;                /* how many contacts of its shank come before it at its place */
    bool works;
    double at[RT_PLACE_AXES]; /* x, y and z in micrometres */
} rt_contact;

typedef struct rt_contacts {
    int64_t count, channels; /* the second counts all the input's, with a contact or without */
    rt_contact *list;
    int axes;
    double micrometres; /* in the layout's unit, which they are taken for where it has none */
    bool are_shanks_overlaid;
} rt_contacts;

/* With `flattens`, a plane in space loses the axis along which its contacts do not differ. */
retino_status rt_list_contacts(retino_context *context, rt_arena *arena, const rt_layout *layout,
                               bool flattens, rt_contacts *contacts);

#endif
