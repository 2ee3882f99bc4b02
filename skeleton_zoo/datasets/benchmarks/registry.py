"""Every benchmark, by name. Importing this needs NumPy alone."""

from skeleton_zoo.datasets.benchmarks import (
    florence,
    hdm05,
    kard,
    lsc,
    msr_action3d,
    ntu,
    nucla,
    sbu,
    sysu,
    utd_mhad,
    utkinect,
)
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark

BENCHMARKS: dict[str, Benchmark] = {
    benchmark.name: benchmark
    for benchmark in (
        florence.FLORENCE,
        utkinect.UTKINECT,
        ntu.NTU,
        ntu.NTU120,
        hdm05.HDM05,
        lsc.LSC,
        sysu.SYSU,
        msr_action3d.MSR_ACTION3D,
        utd_mhad.UTD_MHAD,
        nucla.NUCLA,
        kard.KARD,
        sbu.SBU,
    )
}
