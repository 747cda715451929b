/* Missing and packed values, by sections 2.5.1 and 8.1 of the CF conventions. */
#include "core/types.h"
#include "io/adapters/adapters.h"
#include "io/hdf5/hdf5_conventions.h"

#include <math.h>

/* What netCDF leaves in the cells that were never written: NC_FILL_SHORT and so on, in netcdf.h.
 * Bytes have no value to spare, so its users' guide exempts them. */
static int add_default_fill(retino_type type, double *fill) {
    static const double fills[RT_TYPE_COUNT] = {[RETINO_INT16] = -32767,
                                                [RETINO_UINT16] = 65535,
                                                [RETINO_INT32] = -2147483647,
                                                [RETINO_UINT32] = 4294967295,
                                                [RETINO_INT64] = -9223372036854775806.0,
                                                [RETINO_UINT64] = 18446744073709551614.0,
                                                [RETINO_FLOAT32] = 9.9692099683868690e+36,
                                                [RETINO_FLOAT64] = 9.9692099683868690e+36};
    *fill = fills[type];
    return *fill != 0;
}

static void read_valid_range(hid_t variable, retino_type type, rt_value_code *code) {
    code->valid[0] = -INFINITY;
    code->valid[1] = INFINITY;
    if (rt_hdf5_number_attribute(variable, "valid_range", 2, code->valid) < 2) {
        code->valid[0] = -INFINITY;
        rt_hdf5_number_attribute(variable, "valid_min", 1, code->valid);
        rt_hdf5_number_attribute(variable, "valid_max", 1, code->valid + 1);
    }
    bool is_packed = rt_type_kind(type) != 'f' && (code->factor != 1 || code->offset != 0);
    const char *name = H5Aexists(variable, "valid_range") > 0 ? "valid_range"
                       : isfinite(code->valid[0])             ? "valid_min"
                                                              : "valid_max";
    hid_t attribute = H5Aopen(variable, name, H5P_DEFAULT), stored = H5Aget_type(attribute);
    /* The range is of the packed numbers, but NOAA's reanalyses give it unpacked, as floats. */
    bool is_unpacked = is_packed && H5Tget_class(stored) == H5T_FLOAT;
    H5Tclose(stored);
    H5Aclose(attribute);
    double ends[2];
    for (int end = 0; end < 2; end++) {
        ends[end] = is_unpacked ? round((code->valid[end] - code->offset) / code->factor)
                                : code->valid[end];
        if (code->is_unsigned && isfinite(ends[end]) && ends[end] < 0)
            ends[end] += exp2(8 * (double)retino_type_size(type));
    }
    code->valid[0] = fmin(ends[0], ends[1]);
    code->valid[1] = fmax(ends[0], ends[1]);
    code->has_range = isfinite(ends[0]) || isfinite(ends[1]);
}

retino_status rt_netcdf_decode(retino_context *context, const rt_hdf5_file *file, const char *path,
                               retino_source **source) {
    hid_t variable = H5Oopen(file->id, path, H5P_DEFAULT);
    rt_value_code code = {.factor = 1};
    rt_hdf5_number_attribute(variable, "scale_factor", 1, &code.factor);
    rt_hdf5_number_attribute(variable, "add_offset", 1, &code.offset);
    code.fill_count = rt_hdf5_number_attribute(variable, "_FillValue", 1, code.fills);
    bool is_netcdf = H5Aexists(file->id, "_NCProperties") > 0 ||
                     H5Aexists(variable, "_Netcdf4Coordinates") > 0 ||
                     H5Aexists(variable, "_Netcdf4Dimid") > 0;
    if (code.fill_count == 0 && is_netcdf)
        code.fill_count = add_default_fill((*source)->type, code.fills);
    code.fill_count -= code.fill_count > 0 && isnan(code.fills[0]);
    code.fill_count += rt_hdf5_number_attribute(variable, "missing_value", RT_MOST_FILLS - 1,
                                                code.fills + code.fill_count);
    code.is_unsigned =
        rt_type_kind((*source)->type) == 'i' && rt_hdf5_attribute_is(variable, "_Unsigned", "true");
    read_valid_range(variable, (*source)->type, &code);
    H5Oclose(variable);
    return rt_decode_values(context, *source, &code, source);
}
