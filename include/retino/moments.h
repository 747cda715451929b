/* Moments are all that a layout needs of a table. They are gathered in one pass, and those of
 * separate parts of the table can be sent as bytes and merged. */
#ifndef RETINO_MOMENTS_H
#define RETINO_MOMENTS_H

#include "source.h"

typedef struct retino_moments retino_moments;

/* `seed` picks the sample of rows that rides along; parts to be merged must share it. */
RETINO_API retino_status retino_moments_new(retino_context *context, int64_t seed,
                                            retino_moments **moments);

/* Frees moments. NULL is fine. */
RETINO_API void retino_moments_free(retino_moments *moments);

/* In a table with gaps, two columns are correlated over the rows that both have, and get 0 where
 * those are fewer than this. 0, the default, means 30, or half the rows if that is less. */
RETINO_API void retino_moments_set_min_shared(retino_moments *moments, int64_t rows);

/* Looks for fill values, such as -9999, and fails where one may as well be real. If it finds any,
 * gather new moments through retino_source_with_missing(). `columns` has room for a byte per
 * column, and `missing` borrows it. */
RETINO_API retino_status retino_moments_find_missing(retino_context *context,
                                                     const retino_moments *moments,
                                                     uint8_t *columns, retino_missing *missing);

/* Says which fill values, as `missing`, were made gaps in the rows, for the model to keep. A source
 * tells that by itself, but packed moments do not hold it. The moments must have rows. */
RETINO_API retino_status retino_moments_set_missing(retino_context *context,
                                                    retino_moments *moments,
                                                    const retino_missing *missing);

/* Adds the rest of a source. `first_row` is the index of its next row in the whole table.
 * After a failure the moments hold some of the rows, and are best freed. */
RETINO_API retino_status retino_moments_add(retino_context *context, retino_moments *moments,
                                            retino_source *source, int64_t first_row);

/* Adds the `other` moments. On integer data the outcome is exactly that of one pass over all the
 * rows. */
RETINO_API retino_status retino_moments_merge(retino_context *context, retino_moments *moments,
                                              const retino_moments *other);

/* How many rows have been added. */
RETINO_API int64_t retino_moments_rows(const retino_moments *moments);

/* How many columns those rows have. */
RETINO_API int64_t retino_moments_columns(const retino_moments *moments);

/* Fills a columns x columns matrix. A constant column has 0 with the others and 1 with itself. */
RETINO_API retino_status retino_moments_correlations(retino_context *context,
                                                     const retino_moments *moments, double *matrix);

/* The same from the rest of a source, in less memory, as the matrix holds the sums meanwhile. It
 * counts towards the context's budget. For `min_shared`, see retino_moments_set_min_shared(). */
RETINO_API retino_status retino_source_correlations(retino_context *context, retino_source *source,
                                                    int64_t min_shared, double *matrix);

/* How many bytes retino_moments_pack() writes. */
RETINO_API size_t retino_moments_packed_size(const retino_moments *moments);

/* Writes the moments as `bytes`, which may be stored. They carry a version, and every later release
 * unpacks them on a machine with the same byte order and, for a table of long doubles, the same
 * form of those. */
RETINO_API void retino_moments_pack(const retino_moments *moments, void *bytes);

/* Reads moments from such `bytes`. */
RETINO_API retino_status retino_moments_unpack(retino_context *context, const void *bytes,
                                               size_t size, retino_moments **moments);

/* Sets `is_worth`: whether most of a fit will be the comparison of all pairs of columns, which
 * machines with the same moments can share. That is not so for a tall table, or where a trial shows
 * that a quicker search finds each column's strongest partners. */
RETINO_API retino_status retino_partners_worth_sharing(retino_context *context,
                                                       const retino_moments *moments,
                                                       bool *is_worth);

/* The bytes of the lists of partners, or 0 for a table that needs no such search. */
RETINO_API size_t retino_partners_size(const retino_moments *moments);

/* Fills `lists`, of retino_partners_size() bytes and aligned as malloc() does, from one `part` of
 * the pairs, which counts from 0 among so many `parts`. */
RETINO_API retino_status retino_partners_search(retino_context *context,
                                                const retino_moments *moments, int64_t part,
                                                int64_t parts, void *lists);

/* Merges the `other` part's lists into `lists`. Merge each part once. */
RETINO_API void retino_partners_merge(void *lists, const void *other, size_t size);

/* Gives the merged `lists` to the moments, before the fit. */
RETINO_API retino_status retino_moments_set_partners(retino_context *context,
                                                     retino_moments *moments, const void *lists,
                                                     size_t size);

/* Gives "avx512", "avx2", "dotprod", "neon" or "portable": the best kernels that the processor
 * runs, or those that the environment variable RETINO_KERNEL names. */
RETINO_API retino_status retino_kernel_name(retino_context *context, const char **name);

#endif
