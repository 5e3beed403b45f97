use crate::bash;

/// A binary that still needs the checkout fails here, since the copy that it was built from is gone.
/// It is built without optimization, which is quick, and too slow for the demo. It reuses the dependencies that the
/// other tests were built with.
#[test]
#[ignore = "builds the command again"]
fn the_command_installs_from_its_packages_and_works_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let printed = bash(&format!(
        r#"export CARGO_TARGET_DIR="$PWD/target/install"
        rm -rf "$CARGO_TARGET_DIR/package"
        cargo package -q --allow-dirty --no-verify --workspace --exclude xtask
        mkdir '{0}/packages'
        sed -n '/^\[profile.dev.package]/,/^$/p' Cargo.toml | grep -v '^playalike\|^xtask' > '{0}/packages/config.toml'
        export CARGO_BUILD_BUILD_DIR="$PWD/target" CARGO_PROFILE_DEV_OPT_LEVEL=0
        cd '{0}/packages'
        echo '[patch.crates-io]' >> config.toml
        for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
          tar -xf "$crate"
          name=$(basename "$crate" .crate)
          echo "${{name%-*}}.path = '$PWD/$name'" >> config.toml
        done
        cargo install -q --debug --root .. --config config.toml --path playalike-cli-*

        cd .. && rm -rf packages
        bin/playalike new kitchen kitchen
        bin/playalike studio --port 0 2> studio.log &
        trap "kill $! 2> /dev/null || true" EXIT
        for _ in $(seq 600); do grep -q http:// studio.log && break; sleep 0.1; done
        python3 -c 'import sys, urllib.request as web; print(web.build_opener(web.ProxyHandler({{}})).open(sys.argv[1]).read().decode())' "$(grep -om1 'http://[^ ]*' studio.log)"
        kill $! && wait"#,
        folder.path().display()
    ));
    assert!(
        printed.contains("recordings of real players") && printed.contains("</html>"),
        "{printed}"
    );
}
