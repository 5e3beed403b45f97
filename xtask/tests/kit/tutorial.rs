use std::fs;
use std::sync::LazyLock;

use serde_json::Value;

use crate::{bash, repository};

/// What the tutorial's commands printed. They run in folders of their own, with the debug build of the command.
static PRINTED: LazyLock<String> = LazyLock::new(|| {
    let page = fs::read_to_string(repository().join("docs/tutorials/your-own-game.md")).unwrap();
    let script: String =
        page.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0).collect();
    let script = script
        .replace(
            "cargo xtask dist",
            concat!("'", env!("CARGO_BIN_EXE_xtask"), "' dist --quick -o target/dist"),
        )
        .replace("target/dist", "target/tested-dist")
        .replace("target/tutorial", "target/tested-tutorial");
    bash(&format!("rm -rf target/tested-dist target/tested-tutorial\n{script}"))
});

/// Runs more commands where the tutorial left off.
fn afterwards(script: &str) -> String {
    LazyLock::force(&PRINTED);
    bash(&format!(
        r#"ROOT="$PWD" PLAYALIKE="$PWD/target/tested-dist" EXAMPLE="$PWD/examples/greenhouse"
        export PATH="$PLAYALIKE/bin:$PATH" LD_LIBRARY_PATH="$PLAYALIKE/lib"
        STRICT="-Wall -Wextra -Wpedantic -Werror -g -I$PLAYALIKE/include"
        valgrind() {{ command valgrind -q --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite,indirect,possible "$@"; }}
        cd target/tested-tutorial
        {script}"#
    ))
}

fn json(command: &str) -> Value {
    serde_json::from_str(&afterwards(&format!("playalike {command} --json"))).unwrap()
}

#[test]
#[ignore = "needs what .ci/install installs"]
fn the_tutorial_learns_the_planted_habits_and_three_languages_play_alike() {
    assert!(
        PRINTED.contains("leaves without a stand-in: CanSeeObject, Interact, Seek"),
        "{}",
        *PRINTED
    );
    let tree = afterwards("cat model/tree.xml");
    for modifier in ["LearnedDelay", "IgnoreCondition", "Suppress", "SetPreference"] {
        assert!(tree.contains(&format!("<{modifier} name=")), "{modifier} is not in {tree}");
    }
    let score = json("score model unseen");
    assert!(score["unexplained"].as_f64().unwrap() < 0.02, "{score}");
    // The tutorial has compared the three. They must also have done something, and something of the seed's.
    let actions = afterwards("cat c.txt");
    assert!(actions.lines().count() > 60 && actions.contains(" pick "), "{actions}");
    assert_ne!(afterwards("./linked play tree.xml 7"), actions);
}

#[test]
#[ignore = "needs what .ci/install installs"]
fn the_tutorials_agents_are_more_like_unseen_players_than_its_tree_as_written() {
    let number = |json: &Value, path: &str| json.pointer(path).and_then(Value::as_f64).unwrap();
    let [learned, written] = ["model", "tree.xml"]
        .map(|model| number(&json(&format!("score {model} unseen")), "/next_action_accuracy"));
    assert!(learned > written + 0.15, "{learned} against {written}");

    let [learned, written] = ["agents", "as-written"].map(|agents| {
        json(&format!("judge --people unseen --agents {agents} --training recordings"))
    });
    assert!(number(&learned, "/detector/auc/value") < 0.65, "{learned}");
    assert!(number(&written, "/detector/auc/value") > 0.9, "{written}");
    // The agents are so near the judge's limit that its verdict on them depends on the seed.
    let [learned, written] = [learned, written].map(|judged| {
        let statistics = judged["statistics"].as_array().unwrap();
        statistics.iter().filter(|it| number(it, "/p") < 0.05).count()
    });
    assert!(learned < 15 && written > 18, "{learned} and {written} statistics differ");
}

#[test]
#[ignore = "needs what .ci/install installs"]
fn the_c_example_and_every_misuse_of_the_interface_are_clean_under_valgrind() {
    afterwards(
        r#"cc -std=c99 $STRICT "$EXAMPLE"/c/*.c -L"$PLAYALIKE/lib" -lplayalike_ffi -lm -o shared
        mkdir checked && valgrind ./shared record checked 1 1
        valgrind ./shared play model 7 | diff c.txt -
        cc -std=c99 $STRICT "$EXAMPLE"/standalone/*.c "$EXAMPLE"/c/{game,routes,synthetic,telemetry}.c -lm -o standalone
        printf '%s\n' '{"type":"reset","seed":1}' '{"inputs":[{"toward":{"point":[6,9.5]}}]}' | valgrind ./standalone serve
        cc -std=c99 $STRICT "$ROOT/xtask/tests/kit/interface.c" -L"$PLAYALIKE/lib" -lplayalike_ffi -o interface
        valgrind ./interface
        playalike check interface.jsonl
        c++ -std=c++11 $STRICT -fsyntax-only -include playalike.h -x c++ /dev/null"#,
    );
}

#[test]
#[ignore = "needs what .ci/install installs"]
fn the_c_sharp_wrapper_allocates_nothing_a_frame() {
    afterwards(
        r#"mcs -warnaserror -main:Wrapper -out:wrapper.exe "$ROOT/xtask/tests/kit/Wrapper.cs" "$EXAMPLE"/csharp/*.cs "$PLAYALIKE"/unity/*/Runtime/*.cs
        mono wrapper.exe
        playalike check wrapper.jsonl
        playalike new kitchen streamed
        playalike learn streamed/tree.xml streamed/recordings/cramped* -o streamed/model
        playalike learn streamed/contexts.toml streamed/recordings/cramped* -o streamed/clone
        for engine in UNITY_5_3_OR_NEWER GODOT; do
          mcs -warnaserror -d:$engine -out:$engine.exe "$ROOT"/xtask/tests/kit/{Engines,InEngine}.cs "$PLAYALIKE"/unity/*/Runtime/*.cs
          mono $engine.exe
        done"#,
    );
}

#[test]
#[ignore = "needs what .ci/install installs"]
fn the_c_sharp_wrapper_runs_on_current_dotnet_and_finds_its_library_in_a_godot_project() {
    afterwards(
        r#"export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_TieredCompilation=0
        build() {
          mkdir -p dotnet/$1 && cp "$PLAYALIKE"/unity/*/Runtime/*.cs "$ROOT/xtask/tests/kit/Test.csproj" "${@:3}" dotnet/$1
          (cd dotnet/$1 && dotnet build -p:RestoreSources="$PWD" --disable-build-servers -p:StartupObject=$1 -p:Engine=$2 -o ../$1-built)
        }
        build Wrapper NONE "$ROOT/xtask/tests/kit/Wrapper.cs" "$EXAMPLE"/csharp/*.cs
        build InEngine GODOT "$ROOT"/xtask/tests/kit/{Engines,InEngine}.cs
        cd dotnet && cp -r ../model .
        dotnet Wrapper-built/Test.dll
        if PROJECT=/ LD_LIBRARY_PATH= dotnet InEngine-built/Test.dll; then exit 1; fi
        PROJECT="$PLAYALIKE/lib" LD_LIBRARY_PATH= dotnet InEngine-built/Test.dll"#,
    );
}

#[test]
#[ignore = "needs what .ci/install installs"]
fn learned_trees_load_in_behavior_tree_cpp() {
    let load = |model: &str| {
        afterwards(&format!(
            r#""$ROOT/target/oracle/bin/python" "$ROOT/crates/runtime/tree/tests/oracle/oracle.py" load {model}/tree.xml"#
        ))
    };
    assert!(load("model").contains("Gardener\n") && load("induced/model").contains("Main\n"));
    afterwards(
        "playalike new kitchen kitchen && playalike learn kitchen/tree.xml kitchen/recordings/cramped* --no-movement -o kitchen/model",
    );
    assert!(load("kitchen/model").contains("LearningSettings\n"));
}

#[test]
#[ignore = "needs what .ci/install installs"]
fn the_library_is_under_2_mb_and_the_bevy_example_is_tidy() {
    let bytes: u32 = afterwards(r#"stat -c %s "$PLAYALIKE"/unity/*/Plugins/*/libplayalike_ffi.so"#)
        .trim()
        .parse()
        .unwrap();
    assert!(bytes < 2_000_000, "{bytes}");
    afterwards(r#"cargo fmt --check --manifest-path "$EXAMPLE/bevy/Cargo.toml""#);
}

#[test]
fn each_integration_takes_under_50_lines() {
    for file in [
        "standalone/serve.c",
        "c/integration.c",
        "csharp/Integration.cs",
        "bevy/src/integration.rs",
    ] {
        let text = fs::read_to_string(repository().join("examples/greenhouse").join(file)).unwrap();
        assert!(text.lines().count() < 50, "{file}");
    }
}
