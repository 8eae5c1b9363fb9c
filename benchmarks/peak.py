"""`python peak.py REPORT MODULE [ARGUMENT ...]` runs a module, and then writes its peak resident bytes to a file."""

import runpy
import sys
from pathlib import Path


def peak_bytes() -> int:
    """The system's own record, which misses no moment."""
    if sys.platform == "linux":
        # Linux starts `ru_maxrss` at the parent's size.
        status = Path("/proc/self/status").read_bytes().split()
        return int(status[status.index(b"VmHWM:") + 1]) * 1024
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


report = Path(sys.argv[1])
del sys.argv[:2]
try:
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
finally:
    report.write_text(str(peak_bytes()), encoding="utf-8")
