/* Options by name, for command lines and language bindings.
 *
 * Every options struct begins with its own size and is filled by an init function that takes that
 * size, so a program built against a shorter struct keeps working. */
#ifndef RETINO_OPTIONS_H
#define RETINO_OPTIONS_H

#include "context.h"

/* What the word "auto" gives a whole number that takes it. */
#define RETINO_AUTO (-1)

typedef enum retino_option_kind {
    RETINO_OPTION_FLAG = 0,    /* int64_t, 0 or 1 */
    RETINO_OPTION_INTEGER = 1, /* int64_t */
    RETINO_OPTION_REAL = 2,    /* double */
    RETINO_OPTION_CHOICE = 3,  /* int64_t, an index into `choices` */
    RETINO_OPTION_TEXT = 4,    /* const char *, borrowed */
    RETINO_OPTION_SHAPE = 5    /* retino_shape */
} retino_option_kind;

/* Owned by the library, and may gain fields at its end. */
typedef struct retino_option {
    const char *name;
    retino_option_kind kind;
    size_t offset;
    const char *value_name;
    const char *help;
    double fallback; /* the default; NaN or a value under `minimum` means "not given" */
    double minimum;
    double maximum;
    /* Ends with NULL. A shape or a number may have one, which stands for -1 axes or for 0. */
    const char *const *choices;
    const char *parameter; /* what Python calls it; NULL for `name` with underscores */
} retino_option;

/* Describes one options struct. */
typedef struct retino_option_set retino_option_set;

/* A filled struct, for callers that do not know its fields. Release it with retino_free(). NULL
 * when memory runs out. */
RETINO_API void *retino_options_new(const retino_option_set *set);

/* Sets a field that borrows an object, such as "start", and so has no text and no description. */
RETINO_API retino_status retino_option_lend(retino_context *context, const retino_option_set *set,
                                            void *options, const char *name, const void *object);

/* The option at that `index`, from 0, or NULL past the last. */
RETINO_API const retino_option *retino_option_at(const retino_option_set *set, int64_t index);

/* Sets one field of an initialised options struct from text, such as "28x28" for "shape". */
RETINO_API retino_status retino_option_parse(retino_context *context, const retino_option_set *set,
                                             void *options, const char *name, const char *text);

#endif
