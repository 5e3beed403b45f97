use crate::bash;

/// A binary that still needs the checkout fails here, since the copy that it was built from is gone.
/// It is built without optimization, which is quick, and too slow for the demo. It reuses the dependencies that the
/// other tests were built with.
#[test]
#[ignore = "builds the command twice"]
fn the_command_installs_from_a_git_url_and_from_its_packages_and_works_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let printed = bash(&format!(
        r#"export CARGO_TARGET_DIR="$PWD/target/install" CARGO_BUILD_BUILD_DIR="$PWD/target" CARGO_PROFILE_DEV_OPT_LEVEL=0
        mkdir '{0}/playalike-under-test' '{0}/packages'
        git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C '{0}/playalike-under-test'
        cd '{0}/playalike-under-test'
        git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm test
        export CARGO_NET_GIT_FETCH_WITH_CLI=true
        cargo install -q --debug --locked --root ../from-git --git "file://$PWD" playalike-cli

        rm -rf "$CARGO_TARGET_DIR/package"
        cargo package -q --no-verify --workspace --exclude xtask
        cd ../packages
        echo '[patch.crates-io]' > patches.toml
        for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
          tar -xf "$crate"
          name=$(basename "$crate" .crate)
          echo "${{name%-*}}.path = '$PWD/$name'" >> patches.toml
        done
        cargo install -q --debug --root ../from-packages --config patches.toml --path playalike-cli-*

        cd .. && rm -rf playalike-under-test packages "${{CARGO_HOME:-$HOME/.cargo}}"/git/{{db,checkouts}}/playalike-under-test-*
        for root in from-git from-packages; do
          cd $root
          bin/playalike new kitchen kitchen
          bin/playalike studio --port 0 2> studio.log &
          trap "kill $! 2> /dev/null || true" EXIT
          for _ in $(seq 600); do grep -q http:// studio.log && break; sleep 0.1; done
          python3 -c 'import sys, urllib.request as web; print(web.build_opener(web.ProxyHandler({{}})).open(sys.argv[1]).read().decode())' "$(grep -om1 'http://[^ ]*' studio.log)"
          kill $! && wait
          cd ..
        done"#,
        folder.path().display()
    ));
    assert_eq!(printed.matches("recordings of real players").count(), 2, "{printed}");
    assert_eq!(printed.matches("</html>").count(), 2, "{printed}");
}
