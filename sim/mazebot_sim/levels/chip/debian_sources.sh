#!/bin/sh
# Make a MicroPython tree for the Pico from Debian 13's source packages, on Debian 12 or 13.
# Usage: debian_sources.sh NEW_FOLDER
set -eu

output=$(realpath "$1")
work=$(mktemp -d "$output.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"

# A private apt state lists Debian 13 at the system's own mirror, and leaves the system's alone.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
: "${mirror:?apt knows no Debian mirror. Run apt-get update.}"
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
for kind in deb deb-src; do
    echo "$kind [signed-by=$keyring] $mirror trixie main"
done >sources.list
mkdir -p lists/partial cache
private_apt() {
    apt-get -q -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" "$@"
}
private_apt update
private_apt source micropython
private_apt download pico-sdk-source tinyusb-source
for package in ./*.deb; do
    dpkg-deb --extract "$package" unpacked
done

cd micropython-*/
for library in pico-sdk tinyusb; do
    rmdir "lib/$library"
    mv "$work/unpacked/usr/src/$library" lib/
done

# Debian's source leaves out mbedTLS and most of micropython-lib. A robot needs neither.
port=ports/rp2
sed -i '/MICROPY_SSL_MBEDTLS ON/d; /mbedtls_port\.c/d; /micropy_lib_mbedtls/d' $port/CMakeLists.txt
sed -i -E 's/(define MICROPY_(SSL_MBEDTLS|PY_HASHLIB_SHA1|PY_CRYPTOLIB) +)\(1\)/\1(0)/' \
    $port/mpconfigport.h
sed -i '/^require(/d' $port/boards/manifest.py
touch lib/micropython-lib/README.md # the build looks for it

mv "$PWD" "$output"
