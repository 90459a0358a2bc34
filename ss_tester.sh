#!/bin/sh
# The lab's tester under its usual name. The program ss_tester does the work; this finds it.

run_if_in() {
    folder=$1
    shift
    if [ -f "$folder/ss_tester" ] && [ -x "$folder/ss_tester" ]; then
        exec "$folder/ss_tester" "$@"
    fi
}

here=$(dirname -- "$0")
run_if_in "$here" "$@"

# The player is usually ours, and so has ss_tester beside it.
case ${3-} in
    */*) run_if_in "$(dirname -- "$3")" "$@" ;;
esac

if command -v ss_tester >/dev/null; then
    exec ss_tester "$@"
fi

if [ -f "$here/src/bin/ss_tester.rs" ]; then
    for profile in release debug; do
        run_if_in "${CARGO_TARGET_DIR:-$here/target}/$profile" "$@"
    done
    if command -v cargo >/dev/null; then
        echo "Building ss_tester, which takes a while the first time." >&2
        exec cargo run --quiet --manifest-path "$here/Cargo.toml" \
            --no-default-features --features cli --bin ss_tester -- "$@"
    fi
fi

echo "ss_tester.sh: ss_tester is neither beside this script nor on the PATH; install klique." >&2
exit 1
