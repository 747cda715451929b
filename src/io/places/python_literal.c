#include "io/places/python_literal.h"

#include "io/text/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#define DEEPEST 32
#define MOST_VALUES ((int64_t)RETINO_MAX_COLUMNS)

typedef struct parser {
    const char *at, *end;
    const char *fault; /* the first, which leaves `at` on its place */
    int64_t values;
} parser;

static json_t *fail(parser *self, const char *fault, json_t *unfinished) {
    self->fault = self->fault ? self->fault : fault;
    json_decref(unfinished);
    return NULL;
}

static void pass_space(parser *self) {
    while (*self->at == '#' || *self->at == '\\' || isspace((unsigned char)*self->at))
        self->at += *self->at == '#' ? strcspn(self->at, "\n") : 1;
}

static bool take(parser *self, char letter) {
    pass_space(self);
    bool is_there = *self->at == letter;
    self->at += is_there;
    return is_there;
}

static size_t measure_name(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '.')
        length++;
    return length;
}

static bool is_named(const char *at, const char *name) {
    return measure_name(at) == strlen(name) && strncasecmp(at, name, strlen(name)) == 0;
}

/* From an opening quote to just after its closing one. */
static const char *pass_text(const char *at) {
    const char quotes[] = {*at, *at, *at, 0};
    size_t length = strncmp(at, quotes, 3) == 0 ? 3 : 1;
    for (at += length; *at && strncmp(at, quotes, length) != 0; at++)
        at += *at == '\\' && at[1];
    return *at ? at + length : at;
}

static json_t *parse_value(parser *self, int depth);

static json_t *parse_items(parser *self, char close, int depth) {
    json_t *items = close == '}' ? json_object() : json_array();
    while (items && !take(self, close)) {
        json_t *item = parse_value(self, depth + 1);
        char key[64] = "";
        if (close == '}' && item) {
            if (json_is_string(item))
                snprintf(key, sizeof key, "%s", json_string_value(item));
            else
                snprintf(key, sizeof key, "%.15g", json_number_value(item));
            json_decref(item);
            item = take(self, ':') ? parse_value(self, depth + 1)
                                   : fail(self, "a key needs a colon after it", NULL);
        }
        if ((close == '}' ? json_object_set_new_nocheck(items, key, item)
                          : json_array_append_new(items, item)) != 0)
            return fail(self, "out of memory", items);
        if (!take(self, ',') && *self->at != close)
            return fail(self,
                        *self->at ? "only plain values are read, as a .prb is never run"
                                  : "the file ends within a bracket",
                        items);
    }
    return items;
}

static json_t *expand_range(parser *self, json_t *arguments) {
    size_t count = json_array_size(arguments);
    double parts[3] = {0, 0, 1};
    for (size_t i = 0; i < RT_MIN(count, 3); i++) {
        const json_t *part = json_array_get(arguments, i);
        parts[i + (count == 1)] = json_is_number(part) ? json_number_value(part) : NAN;
    }
    json_decref(arguments);
    double length = fmax(ceil((parts[1] - parts[0]) / parts[2]), 0);
    if (count < 1 || count > 3 || !isfinite(parts[0] + parts[1] + parts[2] + 1 / parts[2]) ||
        length > (double)(MOST_VALUES - self->values))
        return fail(self, "the range is not sound, or too long", NULL);
    json_t *items = json_array();
    for (int64_t i = 0; i < (int64_t)length; i++, self->values++)
        if (json_array_append_new(items, json_real(parts[0] + (double)i * parts[2])) != 0)
            return fail(self, "out of memory", items);
    return items;
}

/* NumPy 2 prints its numbers as calls, such as np.int64(3). */
static bool keeps_its_argument(const char *name) {
    static const char *const kinds[] = {"np.int",    "np.uint",      "np.float",
                                        "np.array(", "numpy.array(", "array(",
                                        "list(",     "tuple(",       "float("};
    for (int i = 0; i < RT_COUNT_OF(kinds); i++)
        if (strncmp(name, kinds[i], strlen(kinds[i])) == 0)
            return true;
    return false;
}

static json_t *parse_name(parser *self, int depth) {
    const char *name = self->at;
    bool is_range = is_named(name, "range") || is_named(name, "np.arange");
    bool is_constant = is_named(name, "None") || is_named(name, "True") || is_named(name, "False");
    if (!is_range && !is_constant && !keeps_its_argument(name))
        return fail(self, "only plain values are read, as a .prb is never run", NULL);
    self->at += measure_name(name);
    if (is_constant)
        return json_null();
    json_t *arguments = take(self, '(') ? parse_items(self, ')', depth) : NULL;
    if (arguments && is_range)
        return expand_range(self, arguments);
    if (json_array_size(arguments) != 1)
        return fail(self, "the call needs one value", arguments);
    json_t *value = json_incref(json_array_get(arguments, 0));
    json_decref(arguments);
    return value;
}

static json_t *parse_value(parser *self, int depth) {
    if (depth > DEEPEST || ++self->values > MOST_VALUES)
        return fail(self, "there are too many values or brackets", NULL);
    for (const char *pair = "[](){}"; *pair; pair += 2)
        if (take(self, pair[0]))
            return parse_items(self, pair[1], depth);
    const char *begin = self->at;
    if (*begin == '"' || *begin == '\'') {
        self->at = pass_text(begin);
        return json_stringn_nocheck(begin + 1, (size_t)RT_MAX(self->at - begin - 2, 0));
    }
    double number;
    const char *stop = rt_parse_number(begin, self->end, '.', &number);
    if (stop == begin || !isfinite(number))
        return parse_name(self, depth);
    self->at = stop + (*stop == 'L');
    return json_real(number);
}

/* Moves to the next use of the name outside comments and texts. */
static bool find_name(parser *self, const char *name) {
    for (pass_space(self); *self->at; pass_space(self)) {
        size_t length = 0;
        while (isalnum((unsigned char)self->at[length]) || self->at[length] == '_')
            length++;
        if (length == strlen(name) && strncasecmp(self->at, name, length) == 0)
            return true;
        self->at = strchr("'\"", *self->at) ? pass_text(self->at) : self->at + RT_MAX(length, 1);
    }
    return false;
}

retino_status rt_read_python_value(retino_context *context, const char *file, const char *text,
                                   const char *name, json_t **value) {
    parser self = {text, strchr(text, 0)};
    *value = NULL;
    if (!find_name(&self, name))
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has no %s", file, name);
    self.at += strlen(name);
    *value = take(&self, '=') ? parse_value(&self, 0) : NULL;
    if (*value && !find_name(&self, name))
        return RETINO_OK;
    *value = fail(&self, "the value is changed by code, and a .prb is never run", *value);
    int64_t line = 1;
    for (const char *at = text; at < self.at; at++)
        line += *at == '\n';
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s, line %" PRId64 ": %s", file, line, self.fault);
}
