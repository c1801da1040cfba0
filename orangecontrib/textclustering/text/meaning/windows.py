"""On Windows, tell beforehand whether ONNX Runtime would crash the whole program.

A process has one C++ runtime, the first that any package loads, and Orange's Qt brings an old one.
setup.py asks for an ONNX Runtime that works with it, but another add-on may put in a later one.
"""

import ctypes
import sys
from importlib import metadata

#: From this version on, ONNX Runtime needs that version of msvcp140.dll.
_DEMANDING, _NEEDED = (1, 21), (14, 40)


def require_cpp_runtime() -> None:
    """Raise the `ImportError` that the library itself fails to raise."""
    loaded = loaded_cpp_runtime()
    if loaded is None or loaded >= _NEEDED:
        return
    try:
        installed = metadata.version("onnxruntime")
    except metadata.PackageNotFoundError:
        return
    if tuple(map(int, installed.split(".")[:2])) >= _DEMANDING:
        raise ImportError(
            f"onnxruntime {installed} is too new for the C++ runtime of this Orange; "
            "installing this add-on again mends that"
        )


def loaded_cpp_runtime() -> tuple[int, int] | None:
    """Give the version of the msvcp140.dll in this process, if it has one."""
    if sys.platform != "win32":
        return None
    kernel = ctypes.WinDLL("kernel32")
    versions = ctypes.WinDLL("version")
    kernel.GetModuleHandleW.restype = ctypes.c_void_p
    module = kernel.GetModuleHandleW("msvcp140.dll")
    path = ctypes.create_unicode_buffer(2**15)
    if not module or not kernel.GetModuleFileNameW(ctypes.c_void_p(module), path, len(path)):
        return None
    block = ctypes.create_string_buffer(versions.GetFileVersionInfoSizeW(path, None))
    fields = ctypes.POINTER(ctypes.c_uint32)()
    length = ctypes.c_uint()
    if not versions.GetFileVersionInfoW(path, 0, len(block), block):
        return None
    if not versions.VerQueryValueW(block, "\\", ctypes.byref(fields), ctypes.byref(length)):
        return None
    return divmod(fields[2], 2**16)  # dwFileVersionMS of VS_FIXEDFILEINFO
