"""Opens a file for reading, though another program has it open."""

import sys
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    import ctypes
    import msvcrt
    import os
    from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

    _READ, _SHARE_ALL, _EXISTING = 0x80000000, 7, 3
    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.argtypes = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)
    _create_file.restype = HANDLE

    def open_shared(path: Path) -> BinaryIO:
        """Python's own `open` fails while another program holds the right to rename the file, as
        one that saves by renaming may, and keeps that program from saving. Raises OSError."""
        handle = _create_file(str(path), _READ, _SHARE_ALL, None, _EXISTING, 0, None)
        if handle == HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return open(msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT), "rb")

else:

    def open_shared(path: Path) -> BinaryIO:
        return path.open("rb")
