use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{PLAYER, Run, SOLVER};

const TESTER: &str = env!("CARGO_BIN_EXE_ss_tester");
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ss_tester.sh");
const SOLVABLE: &str = "Grid: 001 110\nShapes:\n11\n1\n";
const IMPOSSIBLE: &str = "Grid: 010\nShapes:\n11\n";
const FILES: [&str; 4] = [
    "tmp-pieces.txt",
    "tmp-youroutput.txt",
    "tmp-yourgame.txt",
    "tmp-yourpieces.txt",
];

/// A student's folder, with a game and a solver whose names have spaces.
struct Desk(TempDir);

impl Desk {
    fn new(game: &str, solver_script: &str) -> Self {
        let desk = Self(TempDir::with_prefix("a desk").unwrap());
        fs::write(desk.path("the game.txt"), game).unwrap();
        desk.write_program("a solver", solver_script);
        desk
    }

    /// Written by a child: a file that this process has open for writing may be inherited by
    /// another test's child, and cannot be run meanwhile.
    fn write_program(&self, name: &str, script: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut write = Command::new("sh");
        write
            .args(["-c", r#"cat > "$0" && chmod +x "$0""#])
            .arg(path);
        Run::of(&mut write, script).answer();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn test_with(&self, tester: &mut Command, programs: [&str; 3]) -> Run {
        Run::of(
            tester
                .current_dir(&self.0)
                .args(programs)
                .arg("the game.txt"),
            "",
        )
    }

    fn verdict(&self) -> String {
        self.test_with(&mut tester("1h"), ["./a solver", SOLVER, PLAYER])
            .answer()
    }
}

fn tester(time_limit: &str) -> Command {
    let mut command = Command::new(TESTER);
    command.env("SS_TESTER_TIME", time_limit);
    command
}

#[test]
fn each_verdict_leaves_the_files_written_up_to_it() {
    for (game, answer, verdict, files) in [
        (SOLVABLE, "11 0 0\n1 1 2\n", "Correct", 4),
        (SOLVABLE, "\n11  0 0\r\n 1 1 2", "Correct", 4),
        (IMPOSSIBLE, "", "Correct", 2),
        (
            IMPOSSIBLE,
            "11 0 0\n",
            "Incorrect -- puzzle not solvable, yet you give a solution",
            2,
        ),
        (
            SOLVABLE,
            "",
            "Incorrect -- your solution does not have 2 shapes",
            2,
        ),
        (
            SOLVABLE,
            "11 0 0\n1 2 -1\n",
            "Incorrect -- your solution has bad lines in it",
            3,
        ),
        (
            SOLVABLE,
            "11 0 0\n1 0 0\n",
            "Incorrect -- your solution does not solve the puzzle correctly.",
            3,
        ),
        (
            SOLVABLE,
            "1 1 2\n11 0 0\n",
            "Incorrect -- your solution does not use the correct pieces in the correct order.",
            4,
        ),
    ] {
        let desk = Desk::new(game, &format!("#!/bin/sh\nprintf '{answer}'"));
        assert_eq!(desk.verdict(), format!("{verdict}\n"));
        assert_eq!(
            FILES.map(|name| desk.path(name).exists()),
            [0, 1, 2, 3].map(|index| index < files)
        );
        assert_eq!(fs::read_to_string(desk.path(FILES[1])).unwrap(), answer);
    }
}

#[test]
fn a_crash_is_not_taken_for_no_solution() {
    for script in ["kill -KILL $$", "exit 3"] {
        let verdict = Desk::new(IMPOSSIBLE, script).verdict();
        assert!(
            verdict.starts_with("Incorrect -- your solver crashed ("),
            "{verdict}"
        );
    }
}

#[test]
fn an_answer_is_judged_whatever_the_exit_status() {
    assert_eq!(
        Desk::new(SOLVABLE, "echo 11 0 0; echo 1 1 2; exit 3").verdict(),
        "Correct\n"
    );
}

/// The `sleep` inherits standard error, so this also waits until it has been killed.
#[test]
fn a_hang_is_not_taken_for_no_solution_and_leaves_no_process() {
    let desk = Desk::new(IMPOSSIBLE, "sleep 3600; exit");
    let run = desk.test_with(&mut tester("1s"), ["./a solver", "true", PLAYER]);
    // On a very busy machine even `true` may be late, and then there is rightly no verdict.
    let said = run.stdout + &run.stderr;
    assert!(
        said.contains("did not finish within the time limit of 1s"),
        "{said}"
    );
}

#[test]
fn a_solver_that_never_stops_printing_is_cut_off() {
    assert_eq!(
        Desk::new(SOLVABLE, "exec yes").verdict(),
        "Incorrect -- your solver printed more than 128 MiB\n"
    );
}

#[test]
fn there_is_no_verdict_when_anything_else_fails() {
    let desk = Desk::new(SOLVABLE, "exit 3");
    for (programs, message) in [
        (
            [SOLVER, "./a solver", PLAYER],
            "No verdict -- ./a solver crashed",
        ),
        (
            [SOLVER, SOLVER, "./a solver"],
            "No verdict -- ./a solver crashed",
        ),
        ([SOLVER, SOLVER, "true"], "the player printed no grid"),
        (["./missing", SOLVER, PLAYER], "cannot run ./missing"),
    ] {
        let complaint = desk.test_with(&mut tester("1h"), programs).complaint();
        assert!(complaint.contains(message), "{complaint}");
    }
    let complaint = Desk::new("Grid: 1\n1\n", "")
        .test_with(&mut tester("1h"), [SOLVER; 3])
        .complaint();
    assert_eq!(complaint, "the game.txt: line 2: expected `Shapes:`\n");
}

#[test]
fn the_usage_goes_to_standard_output() {
    let stdout =
        "usage: sh ss_tester.sh your-solver my-solver player output-of-ss_random_game\n".into();
    assert_eq!(
        Run::of(&mut tester("1h"), ""),
        Run {
            status: 1,
            stdout,
            stderr: String::new()
        }
    );
}

#[test]
fn the_script_finds_the_tester_beside_the_player_or_on_the_path_or_beside_itself() {
    let desk = Desk::new(SOLVABLE, "");
    fs::copy(SCRIPT, desk.path("ss_tester.sh")).unwrap();
    symlink(PLAYER, desk.path("player")).unwrap();
    let run = |path: &str, player| {
        let mut shell = Command::new("/bin/sh");
        desk.test_with(
            shell.arg("ss_tester.sh").env("PATH", path),
            [SOLVER, SOLVER, player],
        )
    };
    let system = "/usr/bin:/bin";
    let installed = format!("{}:{system}", Path::new(TESTER).parent().unwrap().display());
    assert_eq!(run(system, PLAYER).answer(), "Correct\n");
    assert_eq!(run(&installed, "./player").answer(), "Correct\n");
    symlink(TESTER, desk.path("ss_tester")).unwrap();
    assert_eq!(run(system, "./player").answer(), "Correct\n");
}

/// Each program that the script could find is a stand-in that prints its name and its arguments.
#[test]
fn in_a_checkout_the_script_takes_a_built_tester_or_else_builds_one() {
    let desk = Desk::new(SOLVABLE, "");
    let stand_in = |name: &str| {
        desk.write_program(name, &format!("#!/bin/sh\nprintf '%s|' '{name}' \"$@\""));
    };
    // The PATH has nothing else, so neither the real cargo nor an installed tester is found.
    desk.write_program(
        "bin/dirname",
        "#!/bin/sh\nPATH=/usr/bin:/bin dirname \"$@\"",
    );
    desk.write_program(
        "a checkout/ss_tester.sh",
        &fs::read_to_string(SCRIPT).unwrap(),
    );
    let run = |target_folder: &str| {
        let mut shell = Command::new("/bin/sh");
        shell
            .arg("a checkout/ss_tester.sh")
            .env("PATH", desk.path("bin"))
            .env("CARGO_TARGET_DIR", target_folder);
        desk.test_with(&mut shell, ["a solver", "mine", "player"])
    };
    let arguments = "a solver|mine|player|the game.txt|";

    stand_in("bin/cargo");
    assert!(run("").complaint().contains("install klique"));

    desk.write_program("a checkout/src/bin/ss_tester.rs", "");
    let built = run("");
    assert!(built.stderr.starts_with("Building ss_tester"), "{built:?}");
    assert!(built.stdout.starts_with("bin/cargo|run|"), "{built:?}");
    assert!(
        built.stdout.contains("|a checkout/Cargo.toml|"),
        "{built:?}"
    );
    assert!(
        built
            .stdout
            .ends_with(&format!("|ss_tester|--|{arguments}")),
        "{built:?}"
    );

    for (target_folder, tester) in [
        ("", "a checkout/target/debug/ss_tester"),
        ("", "a checkout/target/release/ss_tester"),
        ("elsewhere", "elsewhere/debug/ss_tester"),
    ] {
        stand_in(tester);
        assert_eq!(run(target_folder).answer(), format!("{tester}|{arguments}"));
    }
}
