#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Writes the bytes as they are, unless they begin with "@@@@". Then each such mark starts a line
 * with the name of a zip's member, and its content follows. So mutations reach the parsers behind
 * the zip's checksums. */
void fuzz_write_file(int file, const uint8_t *bytes, size_t size);

#endif
