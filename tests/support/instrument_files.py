"""Made-up recordings, in the files that their instruments write."""

import json
from pathlib import Path

import numpy as np
from helpers import retino, seen_at

CHANNELS = 384
# A part number and type, the left column's x in even and odd rows, and the pitches.
PROBES = {
    "NP1": ("PRB_1_4_0480_1", 0, (27, 11), 32, 20),
    "NP2": ("NP2010", 24, (27, 27), 32, 15),
}


def contacts(probe):
    """Each channel's shank, column, row, x on its shank, and y. NP2 uses two shanks."""
    _, _, left, across, along = PROBES[probe]
    shank, electrode = divmod(np.arange(CHANNELS), 192 if probe == "NP2" else CHANNELS)
    row, column = divmod(electrode, 2)
    return shank, column, row, np.take(left, row % 2) + across * column, along * row


def samples(places, rows=1500):
    return (200 * seen_at(np.asarray(places) / 40, rows)).astype("<i2")


def save_spikeglx(probe="NP2", maps=("snsGeomMap",), saved=range(CHANNELS), unused=(), rows=20):
    """Returns the samples with their sync line, and each saved channel's (x, y)."""
    part, kind, *_ = PROBES[probe]
    shank, column, row, x, y = contacts(probe)
    used, saved = ~np.isin(np.arange(CHANNELS), unused), list(saved)
    places = np.column_stack([x + 250 * shank, y])[saved]
    table = np.column_stack([samples(places, rows), np.arange(rows) // 7 % 2 * 64]).astype("<i2")

    def entries(*fields):
        return "".join("(" + ":".join(str(int(f[i])) for f in fields) + ")" for i in saved)

    imro = "(0,384)" + "".join(f"({i} 0 0 500 250 1)" for i in range(CHANNELS))
    if probe == "NP2":
        imro = "(24,384)" + "".join(f"({i} {shank[i]} 0 0 {i % 192})" for i in range(CHANNELS))
    tables = {
        "snsGeomMap": f"({part},{1 + 3 * (probe == 'NP2')},250,70)" + entries(shank, x, y, used),
        "snsShankMap": "(4,2,640)" + entries(shank, column, row, used),
    }
    meta = {
        "acqApLfSy": "384,0,1",
        "fileName": "D:/run_g0/run_g0_t0.imec0.ap.bin",
        "fileSizeBytes": table.nbytes,
        "firstSample": 0,
        "imAiRangeMax": 0.5,
        "imDatPrb_pn": part,
        "imDatPrb_type": kind,
        "imSampRate": 30000,
        "nSavedChans": len(saved) + 1,
        "snsApLfSy": f"{len(saved)},0,1",
        "snsSaveChanSubset": ",".join(map(str, [*saved, CHANNELS])),
        "typeThis": "imec",
        "~imroTbl": imro,
        "~snsChanMap": "(384,0,1)" + "".join(f"(AP{i};{i}:{i})" for i in saved) + "(SY0;384:384)",
    } | {"~" + name: tables[name] for name in maps}
    table.tofile("run_g0_t0.imec0.ap.bin")
    lines = (f"{key}={value}\r\n" for key, value in meta.items())
    Path("run_g0_t0.imec0.ap.meta").write_text("".join(lines), newline="")
    return table, places


def _probe_settings(name, first):
    """The probe's channels are on its electrodes from `first` on."""
    _, _, _, x, y = contacts("NP1")

    def by_channel(values):
        return " ".join(f'CH{channel}="{value}"' for channel, value in enumerate(values))

    return f"""<NP_PROBE slot="2" port="{name}" dock="1" probe_serial_number="{name}"
        probe_part_number="PRB_1_4_0480_1" probe_name="Neuropixels 1.0">
        <CHANNELS {by_channel([first // CHANNELS] * CHANNELS)}/>
        <ELECTRODE_XPOS {by_channel(x)}/><ELECTRODE_YPOS {by_channel(y + 10 * first)}/>
        </NP_PROBE>"""


def save_open_ephys(order=range(CHANNELS), rows=20):
    """Two probes, of which the second is on its second bank. Returns the folder of the recording,
    and the second probe's samples and places."""
    node, order = Path("session [1]/Record Node 101"), list(order)
    folder = node / "experiment1/recording1"
    *_, x, y = contacts("NP1")
    places, streams = np.column_stack([x, y + 10 * CHANNELS])[order], []
    for name in "ProbeA-AP", "ProbeB-AP":
        table = np.column_stack(
            [samples(places, rows + len(streams)), np.zeros(rows + len(streams))]
        )
        inside = folder / f"continuous/Neuropix-PXI-100.{name}"
        inside.mkdir(parents=True)
        table.astype("<i2").tofile(inside / "continuous.dat")
        np.save(inside / "sample_numbers.npy", np.arange(len(table)))
        np.save(inside / "timestamps.npy", np.arange(len(table)) / 30000)
        names = [f"AP{channel + 1}" for channel in order] + ["AP_SYNC"]
        channels = [{"channel_name": each, "bit_volts": 0.195, "units": "uV"} for each in names]
        streams.append(
            {"folder_name": inside.name + "/", "sample_rate": 30000.0, "stream_name": name}
            | {"source_processor_id": 100, "num_channels": len(names), "channels": channels}
        )
    structure = {"GUI version": "0.6.4", "continuous": streams, "events": [], "spikes": []}
    (folder / "structure.oebin").write_text(json.dumps(structure))
    listed = "".join(f'<STREAM name="Probe{p}-{band}"/>' for p in "AB" for band in ("AP", "LFP"))
    (node / "settings.xml").write_text(
        f"""<SETTINGS><INFO><VERSION>0.6.4</VERSION></INFO><SIGNALCHAIN>
        <PROCESSOR name="Neuropix-PXI" nodeId="100" libraryVersion="0.4.1">{listed}
        <EDITOR>{_probe_settings(1, 0)}{_probe_settings(2, CHANNELS)}</EDITOR></PROCESSOR>
        </SIGNALCHAIN></SETTINGS>"""
    )
    return folder, table, places


def check(*arguments, status=0):
    """What `check --json` finds, with its messages as "stderr"."""
    done = retino("check", *arguments, "--json", status=status)
    return json.loads(done.stdout) | {"stderr": done.stderr}


def save_fcs(events, kind, order="1,2,3,4", bits=32, more=None, in_header=True):
    keywords = {"$BYTEORD": order, "$DATATYPE": kind, "$MODE": "L", "$BEGINDATA": 2000}
    keywords |= {"$PAR": events.shape[1], "$tot": len(events)}
    for number in range(1, events.shape[1] + 1):
        keywords |= {f"$P{number}N": f"FL{number}", f"$P{number}B": bits, f"$P{number}R": 1024}
    fields = (
        str(field).replace("/", "//")
        for pair in (keywords | (more or {})).items()
        for field in pair
    )
    text = "/" + "/".join(fields) + "/"
    offsets = 58, 57 + len(text), 2000 * in_header, (1999 + events.nbytes) * in_header, 0, 0
    header = "FCS3.1    " + "".join(f"{offset:8}" for offset in offsets)
    Path("cells.fcs").write_bytes((header + text).encode().ljust(2000) + events.tobytes())
