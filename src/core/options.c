#include "core/options.h"

#include "core/shape.h"
#include "platform/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const rt_scale_names[] = {"none", "standard", "minmax", NULL}, *const rt_auto_word[] = {
                                                                               "auto", NULL};

const retino_option *retino_option_at(const retino_option_set *set, int64_t index) {
    return index >= 0 && index < set->count ? &set->options[index] : NULL;
}

static size_t size_of(const void *options) {
    return *(const size_t *)options;
}

static bool is_whole(const retino_option *option) {
    return option->kind == RETINO_OPTION_FLAG || option->kind == RETINO_OPTION_INTEGER ||
           option->kind == RETINO_OPTION_CHOICE;
}

void rt_options_init(const retino_option_set *set, void *options, size_t size) {
    memset(options, 0, size);
    *(size_t *)options = size;
    for (int64_t i = 0; i < set->count; i++) {
        const retino_option *option = &set->options[i];
        void *field = (char *)options + option->offset;
        if (option->offset >= size)
            continue;
        if (is_whole(option))
            *(int64_t *)field = (int64_t)option->fallback;
        else if (option->kind == RETINO_OPTION_REAL)
            *(double *)field = option->fallback;
    }
}

void *retino_options_new(const retino_option_set *set) {
    void *options = malloc(set->struct_size);
    if (options)
        rt_options_init(set, options, set->struct_size);
    return options;
}

retino_status retino_option_lend(retino_context *context, const retino_option_set *set,
                                 void *options, const char *name, const void *object) {
    for (const rt_object_option *option = set->objects;
         option < set->objects + RT_COUNT_OF(set->objects); option++) {
        if (option->name && !strcmp(option->name, name) && option->offset < size_of(options)) {
            memcpy((char *)options + option->offset, &object, sizeof object);
            return RETINO_OK;
        }
    }
    return RT_FAIL(context, RETINO_BAD_OPTION, "no option '%s' takes an object", name);
}

static retino_status refuse(retino_context *context, const retino_option *option,
                            const char *value) {
    char wanted[256] = "0 or 1";
    if (option->kind == RETINO_OPTION_CHOICE) {
        int used = 0;
        for (int i = 0; option->choices[i]; i++)
            used += snprintf(wanted + used, sizeof wanted - (size_t)used, "%s%s",
                             i ? ", " : "one of ", option->choices[i]);
    } else if (option->kind == RETINO_OPTION_SHAPE) {
        snprintf(wanted, sizeof wanted, "a size such as 28x28, of 1 to %" PRId64 " cells",
                 RT_MAX_CELLS);
    } else if (option->kind != RETINO_OPTION_FLAG) {
        snprintf(wanted, sizeof wanted, "a %snumber from %.16g to %.16g",
                 is_whole(option) ? "whole " : "", option->minimum, option->maximum);
    }
    bool has_word = option->kind != RETINO_OPTION_CHOICE && option->choices;
    return RT_FAIL(context, RETINO_BAD_OPTION, "--%s must be %s%s%s, not '%s'", option->name,
                   has_word ? option->choices[0] : "", has_word ? " or " : "", wanted, value);
}

static bool number_allowed(const retino_option *option, double value) {
    if (option->kind == RETINO_OPTION_FLAG)
        return value == 0 || value == 1;
    if (option->kind == RETINO_OPTION_CHOICE) {
        int count = 0;
        while (option->choices[count])
            count++;
        return value >= 0 && value < count;
    }
    return value == option->fallback || (isnan(value) && isnan(option->fallback)) ||
           (value >= option->minimum && value <= option->maximum);
}

static bool takes_auto(const retino_option *option) {
    return option->kind == RETINO_OPTION_INTEGER && option->choices == rt_auto_word;
}

static bool shape_allowed(const retino_shape *shape) {
    int64_t cells = rt_shape_size(shape);
    return cells >= 1 && cells <= RT_MAX_CELLS;
}

static retino_status validate(retino_context *context, const retino_option *option,
                              const void *field) {
    if (option->kind == RETINO_OPTION_TEXT)
        return RETINO_OK;
    if (option->kind == RETINO_OPTION_SHAPE) {
        const retino_shape *shape = field;
        if (shape_allowed(shape) || (option->choices && shape->axes == -1))
            return RETINO_OK;
        return refuse(context, option,
                      shape->axes > RETINO_MAX_AXES ? "too many axes"
                                                    : rt_shape_format(shape).text);
    }
    double value = is_whole(option) ? (double)*(const int64_t *)field : *(const double *)field;
    if (number_allowed(option, value) || (takes_auto(option) && value == RETINO_AUTO))
        return RETINO_OK;
    char text[32];
    snprintf(text, sizeof text, "%g", value);
    return refuse(context, option, text);
}

retino_status rt_options_adopt(retino_context *context, const retino_option_set *set,
                               const void *given, void *complete) {
    rt_options_init(set, complete, set->struct_size);
    if (!given)
        return RETINO_OK;
    if (size_of(given) < sizeof(size_t) || size_of(given) > set->struct_size)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "the options were not filled by their init function, or come from a "
                       "release newer than this library (" RETINO_VERSION ")");
    memcpy(complete, given, size_of(given));
    *(size_t *)complete = set->struct_size;
    for (int64_t i = 0; i < set->count; i++)
        RT_CHECK(validate(context, &set->options[i], (char *)complete + set->options[i].offset));
    return RETINO_OK;
}

static bool parse_shape(const char *text, retino_shape *shape) {
    *shape = (retino_shape){0};
    while (shape->axes < RETINO_MAX_AXES && isdigit((unsigned char)*text)) {
        char *end;
        shape->extent[shape->axes++] = strtoll(text, &end, 10);
        if (!*end)
            return shape_allowed(shape);
        if (!strchr("xX,", *end))
            return false;
        text = end + 1;
    }
    return false;
}

static bool parse_number(const retino_option *option, const char *text, double *value) {
    if (option->kind == RETINO_OPTION_CHOICE) {
        for (int i = 0; option->choices[i]; i++) {
            *value = i;
            if (!strcasecmp(text, option->choices[i]))
                return true;
        }
        return false;
    }
    return rt_read_plain_number(text, value) && number_allowed(option, *value) &&
           (!is_whole(option) || *value == floor(*value));
}

retino_status retino_option_parse(retino_context *context, const retino_option_set *set,
                                  void *options, const char *name, const char *text) {
    const retino_option *option = NULL;
    for (int64_t i = 0; i < set->count; i++)
        if (!strcmp(set->options[i].name, name) && set->options[i].offset < size_of(options))
            option = &set->options[i];
    if (!option)
        return RT_FAIL(context, RETINO_BAD_OPTION, "there is no option --%s", name);

    void *field = (char *)options + option->offset;
    retino_shape shape;
    double value;
    if (option->kind == RETINO_OPTION_TEXT) {
        *(const char **)field = text;
    } else if (option->kind != RETINO_OPTION_CHOICE && option->choices &&
               !strcasecmp(text, option->choices[0])) {
        if (option->kind == RETINO_OPTION_SHAPE)
            *(retino_shape *)field = (retino_shape){.axes = -1};
        else
            *(int64_t *)field = takes_auto(option) ? RETINO_AUTO : 0;
    } else if (option->kind == RETINO_OPTION_SHAPE) {
        if (!parse_shape(text, &shape))
            return refuse(context, option, text);
        *(retino_shape *)field = shape;
    } else if (!parse_number(option, text, &value)) {
        return refuse(context, option, text);
    } else if (is_whole(option)) {
        *(int64_t *)field = (int64_t)value;
    } else {
        *(double *)field = value;
    }
    return RETINO_OK;
}
