#include "io/foreign.h"

#include "io/text/text_window.h"
#include "platform/files.h"

#include <limits.h>
#include <stdio.h>

#define BY_MNE "; in Python, open it with MNE and give the Raw to retino.check or GridLayout.fit"
#define BY_SPIKEINTERFACE                                                                          \
    "; in Python, open it with SpikeInterface and give the recording to retino.check or "          \
    "GridLayout.fit"
#define BY_NIBABEL                                                                                 \
    "; in Python, open it with nibabel and give GridLayout.fit its array, with time as the first " \
    "axis (MNE's Raw serves for EEG and MEG)"
#define AS_TABLE "; save it as .npy or CSV"
#define AS_PICTURE "; save it as PNG or TIFF"
#define UNPACK "; unpack it, or pipe it in as -"
#define AS_ZARR                                                                                    \
    "a Zarr store; in Python, open it with zarr or xarray and give retino the array, or save "     \
    "that as .npy"
#define AS_PARQUET                                                                                 \
    "a Parquet file; in Python, read it with pandas.read_parquet and give retino the data frame, " \
    "or save that as CSV"
#define AS_SEGY                                                                                    \
    "a SEG-Y file; in Python, read its traces with segyio or ObsPy and give retino the array, "    \
    "with time as the first axis, or save that as .npy"
#define MARK(offset, bytes) offset, bytes, sizeof(bytes) - 1

static const struct {
    size_t offset;
    const char *bytes;
    size_t size;
    const char *what;
} marked[] = {
    {MARK(0, "\0\0\0\x64\0\0\0\x1f"), "a FIF file" BY_MNE},
    {MARK(0, "Brain Vision Data Exchange"), "a BrainVision file" BY_MNE},
    {MARK(0, "BrainVision Data Exchange"), "a BrainVision file" BY_MNE},
    {MARK(3, "Brain Vision Data Exchange"), "a BrainVision file" BY_MNE},
    {MARK(3, "BrainVision Data Exchange"), "a BrainVision file" BY_MNE},
    {MARK(0, "MEG4"), "a CTF file" BY_MNE},
    {MARK(0, "GDF "), "a GDF file" BY_MNE},
    {MARK(344, "n+1\0"), "a NIfTI file" BY_NIBABEL},
    {MARK(344, "ni1\0"), "a NIfTI file" BY_NIBABEL},
    {MARK(4, "n+2\0"), "a NIfTI file" BY_NIBABEL},
    {MARK(0, "\x02\x27\x91\xc6"), "an Intan file" BY_SPIKEINTERFACE},
    {MARK(0, "\xac\x27\x91\xd6"), "an Intan file" BY_SPIKEINTERFACE},
    {MARK(0, "NEURALCD"), "a Blackrock file" BY_SPIKEINTERFACE},
    {MARK(0, "######## Neuralynx"), "a Neuralynx file" BY_SPIKEINTERFACE},
    {MARK(0, "header.format = 'Open Ephys"), "in Open Ephys's older format" BY_SPIKEINTERFACE},
    {MARK(0, "\xd0\xcf\x11\xe0"), "an old or encrypted Excel workbook; save it as .xlsx or CSV"},
    {MARK(0, "PAR1\x15"), AS_PARQUET},
    {MARK(0, "ARROW1\0"), "an Arrow or Feather file" AS_TABLE},
    {MARK(0, "SQLite format 3"), "an SQLite database" AS_TABLE},
    {MARK(0, "\x80\x04\x95"), "a Python pickle" AS_TABLE},
    {MARK(0, "\x80\x05\x95"), "a Python pickle" AS_TABLE},
    {MARK(0, "X\n\0\0\0"), "an R object" AS_TABLE},
    {MARK(0, "RDX3\nX"), "an R workspace" AS_TABLE},
    {MARK(0, "RDX2\nX"), "an R workspace" AS_TABLE},
    {MARK(0, "SIMPLE  ="), "a FITS file" AS_TABLE},
    {MARK(128, "DICM"), "a DICOM file" AS_TABLE},
    {MARK(0, "CDF\x01"), "a netCDF 3 file; `nccopy -k netCDF-4` makes one that retino reads"},
    {MARK(0, "CDF\x02"), "a netCDF 3 file; `nccopy -k netCDF-4` makes one that retino reads"},
    {MARK(0, "CDF\x05"), "a netCDF 3 file; `nccopy -k netCDF-4` makes one that retino reads"},
    {MARK(0, "%PDF-"), "a PDF document"},
    {MARK(8, "WEBPVP8"), "a WebP picture" AS_PICTURE},
    {MARK(0, "ID3\x03"), "an MP3 file; save it as WAV or FLAC"},
    {MARK(0, "ID3\x04"), "an MP3 file; save it as WAV or FLAC"},
    {MARK(0, "\xfd"
             "7zXZ"),
     "packed by xz" UNPACK},
    {MARK(0, "\x28\xb5\x2f\xfd"), "packed by zstd" UNPACK},
    {MARK(0, "\x04\x22\x4d\x18"), "packed by lz4" UNPACK},
    {MARK(4, "1AY&SY"), "packed by bzip2" UNPACK},
    {MARK(0, "7z\xbc\xaf"), "a 7-Zip archive; unpack it"},
    {MARK(257, "ustar"), "a tar archive; unpack it"},
    {MARK(0, "\x89PNG"), "a picture; pictures are read from plain files, and not beside tables"},
    {MARK(0, "\xff\xd8\xff"),
     "a picture; pictures are read from plain files, and not beside tables"},
};

/* For binary files without a mark, and for folders. */
static const struct {
    const char *extension, *what;
} named[] = {
    {".sqd", "a KIT file" BY_MNE},
    {".con", "a KIT file" BY_MNE},
    {".eeg", "the samples of a BrainVision recording, whose header is the .vhdr" BY_MNE},
    {".mff", "an MFF recording" BY_MNE},
    {".ds", "a CTF recording" BY_MNE},
    {".fdt", "the samples of an EEGLAB recording, whose header is the .set" BY_MNE},
    {".set", "an EEGLAB recording" BY_MNE},
    {".snirf", "a SNIRF file" BY_MNE},
    {".sgy", AS_SEGY},
    {".segy", AS_SEGY},
    {".zarr", AS_ZARR},
    {".zarr.zip", AS_ZARR},
    {".parquet", AS_PARQUET},
    {".cnt", "a Neuroscan or ANT file" BY_MNE},
    {".cbin", "packed by mtscomp" BY_SPIKEINTERFACE},
    {".plx", "a Plexon file" BY_SPIKEINTERFACE},
    {".bmp", "a BMP picture" AS_PICTURE},
    {".bin", "a binary file with no SpikeGLX .meta beside it; if it holds bare values, give --raw "
             "and --raw-channels"},
};

static const char *name_by_extension(const char *path) {
    size_t length = rt_trimmed_path_length(path);
    for (int i = 0; i < RT_COUNT_OF(named); i++) {
        size_t size = strlen(named[i].extension);
        if (length > size && strncasecmp(path + length - size, named[i].extension, size) == 0)
            return named[i].what;
    }
    return NULL;
}

bool rt_has_foreign_name(const char *path) {
    return name_by_extension(path) && !rt_has_extension(path, ".bin");
}

static const char *name_folder(const char *path) {
    static const char *const zarr_files[] = {"zarr.json", ".zgroup", ".zarray"};
    for (int i = 0; i < RT_COUNT_OF(zarr_files); i++) {
        char inside[RT_PATH_SIZE];
        snprintf(inside, sizeof inside, "%s/%s", path, zarr_files[i]);
        if (rt_exists(inside))
            return AS_ZARR;
    }
    return name_by_extension(path);
}

bool rt_is_foreign_folder(const char *path) {
    return rt_is_folder(path) && name_folder(path);
}

retino_status rt_refuse_foreign(retino_context *context, const char *path,
                                const rt_stream *stream) {
    /* SEG-Y begins with 3,200 bytes of text. */
    bool is_binary = stream && (rt_is_binary(stream->peek, stream->peek_size) ||
                                rt_has_extension(path, ".sgy") || rt_has_extension(path, ".segy"));
    const char *what = !stream ? name_folder(path) : is_binary ? name_by_extension(path) : NULL;
    for (int i = 0; stream && i < RT_COUNT_OF(marked); i++)
        if (marked[i].offset + marked[i].size <= stream->peek_size &&
            memcmp(stream->peek + marked[i].offset, marked[i].bytes, marked[i].size) == 0 &&
            /* A short word may also stand in a table's header. */
            (marked[i].size > 4 || rt_is_binary(stream->peek, stream->peek_size)))
            what = marked[i].what;
    if (what)
        return RT_FAIL(context, RETINO_UNSUPPORTED, "%s is %s", stream ? stream->name : path, what);
    return RETINO_OK;
}
