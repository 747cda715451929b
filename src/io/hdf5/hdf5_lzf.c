#include "io/hdf5/hdf5_conventions.h"

#include <lzf.h>

#define LZF_FILTER 32000 /* h5py's, in HDF5's register */
#define BEST_RATIO 128   /* three bytes stand for 264 at most */

/* The third parameter is the size of a chunk, which is not given for texts. Returns 0 on failure.
 */
static size_t unpack(unsigned flags, size_t count, const unsigned parameters[], size_t packed,
                     size_t *capacity, void **bytes) {
    if (!(flags & H5Z_FLAG_REVERSE) || packed == 0 || packed > UINT32_MAX)
        return 0;
    size_t chunk = count >= 3 ? parameters[2] : 0;
    size_t room = chunk ? chunk : RT_MIN(BEST_RATIO * packed, UINT32_MAX);
    void *plain = H5allocate_memory(room, false);
    size_t size = plain ? lzf_decompress(*bytes, (unsigned)packed, plain, (unsigned)room) : 0;
    if (size == 0 || size < chunk) {
        H5free_memory(plain);
        return 0;
    }
    H5free_memory(*bytes);
    *bytes = plain;
    *capacity = room;
    return size;
}

void rt_hdf5_register_lzf(void) {
    static const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, LZF_FILTER, 0, 1, "lzf",
                                        .filter = unpack};
    H5Zregister(&filter);
}
