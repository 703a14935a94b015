"""Builds sketches for an Uno as the Arduino IDE does, and the simulator that runs them."""

import atexit
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.support.checkout import ROOT

HERE = Path(__file__).resolve().parent
LIBRARY = ROOT / "examples/arduino/EinStein"
PLATFORM = Path("/usr/share/arduino/hardware/arduino/avr")
CORE = PLATFORM / "cores/arduino"

IS_INSTALLED = (
    all(map(shutil.which, ["gcc", "avr-g++"]))
    and CORE.exists()
    and Path("/usr/include/simavr").exists()
)
MISSING = None if IS_INSTALLED else "needs gcc, gcc-avr, avr-libc, arduino-core-avr, libsimavr-dev"

UNO = [
    *("-mmcu=atmega328p", "-DF_CPU=16000000L", "-DARDUINO=10807", "-DARDUINO_ARCH_AVR"),
    *("-Os", "-flto", "-ffunction-sections", "-fdata-sections"),
    *(f"-I{CORE}", f"-I{PLATFORM}/variants/standard"),
]
CPP = ["-std=gnu++11", "-fno-exceptions", "-fno-threadsafe-statics"]
STRICT = ["-Wall", "-Wextra", "-Werror"]
# Enough of the core for Serial and the pins. String is left out, so its use would not link.
CORE_FILES = (
    *("main.cpp", "HardwareSerial.cpp", "HardwareSerial0.cpp", "Print.cpp", "abi.cpp"),
    *("hooks.c", "wiring.c", "wiring_digital.c"),
)


def call(*command):
    done = subprocess.run(command, cwd=build_folder(), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@cache
def firmware(sketch, *, with_library=True):
    elf = build_folder() / f"{sketch.stem}.elf"
    library = [f"-I{LIBRARY}/src", *LIBRARY.glob("src/*.cpp")] if with_library else []
    source = ["-include", "Arduino.h", "-x", "c++", sketch, "-x", "none"]
    call(
        "avr-g++", *UNO, *CPP, *STRICT, *source, *library, *_core(), "-Wl,--gc-sections", "-o", elf
    )
    return elf


@cache
def simulator():
    call("gcc", "-O2", "-Wall", "-Werror", HERE / "uno.c", "-lsimavr", "-o", "uno")
    return build_folder() / "uno"


def static_ram(elf):
    _, data, bss, *_ = call("avr-size", elf).splitlines()[1].split()
    return int(data) + int(bss)


@cache
def _core():
    for name in CORE_FILES:
        compiler = ["avr-g++", *CPP] if name.endswith(".cpp") else ["avr-gcc", "-std=gnu11"]
        call(*compiler, *UNO, "-c", CORE / name, "-o", f"{name}.o")
    return [f"{name}.o" for name in CORE_FILES]


@cache
def build_folder():
    folder = tempfile.mkdtemp(prefix="boardsvc-avr-")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)
