#include "io/text/numbers.h"

#include <fast_float/fast_float.h>

#include <charconv>

[[gnu::flatten]] const char *rt_parse_number(const char *begin, const char *end, char decimal,
                                             double *value) {
    const char *digits = begin + (end - begin > 1 && begin[0] == '+' && begin[1] != '-');
    fast_float::parse_options options(fast_float::chars_format::general, decimal);
    auto result = fast_float::from_chars_advanced(digits, end, *value, options);
    return result.ec == std::errc::invalid_argument ? begin : result.ptr;
}

char *rt_format_double(char *text, double value) {
    return std::to_chars(text, text + RT_NUMBER_ROOM, value).ptr;
}

char *rt_format_float(char *text, float value) {
    return std::to_chars(text, text + RT_NUMBER_ROOM, value).ptr;
}
