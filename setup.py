"""Builds the Python module with CMake. The environment variable CMAKE_ARGS passes it more options."""

import atexit
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pybind11
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

ROOT = Path(__file__).resolve().parent


def version() -> str:
    return str(re.findall(r"project\(drumlin VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))[0])


def scratch_folder() -> Path:
    """Holds all that a build makes, and goes at exit. It lies beside build/release, so ccache can serve both."""
    parent = ROOT / "build"
    if not os.access(parent if parent.exists() else ROOT, os.W_OK):
        folder = tempfile.mkdtemp()
    else:
        if not parent.exists():
            parent.mkdir()
            atexit.register(lambda: any(parent.iterdir()) or parent.rmdir())
        folder = tempfile.mkdtemp(prefix="pip-", dir=parent)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


SCRATCH = scratch_folder()


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        options = {
            "CMAKE_BUILD_TYPE": "Release",
            "Python_EXECUTABLE": sys.executable,
            "pybind11_DIR": pybind11.get_cmake_dir(),
            **{f"DRUMLIN_{part}": "OFF" for part in ("C", "PROGRAM", "TESTS", "INSTALL")},
        }
        subprocess.run(["cmake", "-S", ROOT, "-B", SCRATCH, *(f"-D{name}={value}" for name, value in options.items()),
                        *shlex.split(os.environ.get("CMAKE_ARGS", ""))], check=True)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        subprocess.run(["cmake", "--build", SCRATCH, "--config", "Release", "--target", "drumlin_python_module",
                        "--parallel", jobs], check=True)
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SCRATCH / "python" / "drumlin" / target.name, target)


class SourcesAlone(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, [file for file in files if SCRATCH not in Path(file).resolve().parents])


setup(
    version=version(),
    ext_modules=[Extension("drumlin._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake, "sdist": SourcesAlone},
    options={"build": {"build_base": str(SCRATCH / "setuptools")}, "egg_info": {"egg_base": str(SCRATCH)}},
)
