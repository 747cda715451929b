/* Missing and packed values, by sections 2.5.1 and 8.1 of the CF conventions. */
#include "core/types.h"
#include "io/adapters/adapters.h"
#include "io/hdf5/hdf5_conventions.h"

#include <math.h>

retino_status rt_netcdf_decode(retino_context *context, const rt_hdf5_file *file, const char *path,
                               retino_source **source) {
    hid_t variable = H5Oopen(file->id, path, H5P_DEFAULT);
    rt_value_code code = {.factor = 1};
    rt_hdf5_number_attribute(variable, "scale_factor", 1, &code.factor);
    rt_hdf5_number_attribute(variable, "add_offset", 1, &code.offset);
    code.fill_count = rt_hdf5_number_attribute(variable, "_FillValue", 1, code.fills);
    code.fill_count -= code.fill_count > 0 && isnan(code.fills[0]);
    code.fill_count += rt_hdf5_number_attribute(variable, "missing_value", RT_MOST_FILLS - 1,
                                                code.fills + code.fill_count);
    code.is_unsigned =
        rt_type_kind((*source)->type) == 'i' && rt_hdf5_attribute_is(variable, "_Unsigned", "true");
    H5Oclose(variable);
    return rt_decode_values(context, *source, &code, source);
}
