# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # tools.sh sets $installed, and the callers use the rest.
# Sets a shell up to build for other systems, on Linux. Sourced after tests/real/tools.sh.
# The exports change every later build, so call these in a subshell or a script of their own.

windows_target=x86_64-pc-windows-gnu
# With random addresses, the heap now and then lies where wine must map Windows' own pages, and a process fails to start.
wine=(setarch --addr-no-randomize wine)

# Has Cargo compile the standard library too, so that no target has to be installed.
use_std_source() {
    local library=lib/rustlib/src/rust/library version
    if [[ ! -d $(rustc --print sysroot)/$library ]]; then
        version=$(rustc --version | cut -d ' ' -f 2)
        cached rust-src "$version" install_conda_package "rust-src=$version" \
            "this needs the source of Rust's library, as from \`rustup component add rust-src\`" --no-deps
        # This variable is internal to Cargo: check that it still works after a change of toolchain.
        export __CARGO_TESTS_ONLY_SRC_ROOT=$installed/$library
    fi
    export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std
}

# Zig compiles the C code and links, for Linux and macOS.
use_zig() {
    use_venv packaging/requirements.txt
    PATH=$installed/bin:$PATH
    # Rust's own start-up files for musl are not there. Zig brings its own.
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_MUSL_RUSTFLAGS="-C link-self-contained=no"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_RUSTFLAGS="-C link-self-contained=no"
}

# write_framework_stub FOLDER FRAMEWORK PREFIXES CRATES
# Lists the functions and constants with those prefixes that those crates declare, in the linker's format.
write_framework_stub() {
    local framework=$2 sources symbols
    mapfile -t sources < <(cargo metadata --locked --format-version 1 | grep -oP "\"manifest_path\":\"\K[^\"]*/($4)-[0-9][^\"/]*")
    symbols=$(grep -rohP "\b(fn|static) \Kk?($3)\w+" --include '*.rs' "${sources[@]}" | sort -u | sed 's/^/_/' | paste -sd,)
    mkdir -p "$1/$framework.framework"
    cat >"$1/$framework.framework/$framework.tbd" <<END
--- !tapi-tbd
tbd-version: 4
targets: [arm64-macos, x86_64-macos]
install-name: /System/Library/Frameworks/$framework.framework/Versions/A/$framework
exports:
  - targets: [arm64-macos, x86_64-macos]
    symbols: [$symbols]
...
END
}

# Apple's SDK may be used only on Apple's machines. To link, the names in three frameworks are enough.
use_macos_stubs() {
    local folder
    folder=$(realpath -m "${CARGO_TARGET_DIR:-target}/frameworks")
    write_framework_stub "$folder" Security 'Sec|SSL' security-framework-sys
    write_framework_stub "$folder" CoreFoundation CF 'core-foundation-sys|objc2-core-foundation'
    write_framework_stub "$folder" CoreServices FSEvent objc2-core-services
    export CARGO_TARGET_AARCH64_APPLE_DARWIN_RUSTFLAGS="-L framework=$folder"
    export CARGO_TARGET_X86_64_APPLE_DARWIN_RUSTFLAGS="-L framework=$folder"
    # The tags of the wheels, in packaging/pack.py, name this version too.
    export MACOSX_DEPLOYMENT_TARGET=11.0
}

use_mingw() {
    need_programs x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64
}

install_wine_prefix() {
    WINEPREFIX=$1 wineboot --init
    WINEPREFIX=$1 wineserver --wait
    # Rust's library gets random numbers from a DLL that wine 8 lacks. This one is for tests only.
    x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 -o "$1/drive_c/windows/system32/bcryptprimitives.dll" <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, (ULONG)size); }
END
}

# After this, `"${wine[@]}"` runs a Windows program in a prefix of its own, until the shell ends.
use_wine() {
    use_mingw
    need_programs wine:wine /usr/lib/wine/wine64:wine64
    # The overrides keep wine from offering to download .NET and a browser engine.
    export WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LC_ALL=C.UTF-8
    cached wine "$(wine --version 2>/dev/null)" install_wine_prefix
    export WINEPREFIX=$installed
    # A server that stays up saves each process a start of its own. It serves this prefix alone.
    wineserver --persistent
    trap 'wineserver --kill' EXIT
}
