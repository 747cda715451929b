/* Defaults and validation of an options struct, from its one description. */
#ifndef RT_CORE_OPTIONS_H
#define RT_CORE_OPTIONS_H

#include "core/context.h"

#include <retino/options.h>

/* The largest count or seed that an option takes: doubles hold every integer up to here. */
#define RT_OPTION_LIMIT 9007199254740991.0

/* An option whose field borrows an object. */
typedef struct rt_object_option {
    const char *name;
    size_t offset;
} rt_object_option;

/* Every field is a multiple of 8 bytes, so a new one never lands in an older struct's padding. */
struct retino_option_set {
    size_t struct_size;
    const retino_option *options;
    int64_t count;
    rt_object_option objects[5];
};

/* The first of retino_scale, which are all that a map takes. */
extern const char *const rt_scale_names[];

/* The `choices` of a whole number that may also be RETINO_AUTO. */
extern const char *const rt_auto_word[];

void rt_options_init(const retino_option_set *set, void *options, size_t size);

/* Checks the caller's struct, which may be NULL or shorter, and completes it with defaults. */
retino_status rt_options_adopt(retino_context *context, const retino_option_set *set,
                               const void *given, void *complete);

#endif
