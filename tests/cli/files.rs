//! What a command may do to the files that are there already, tried with `skeleton make`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::KLIQUE;

const LIST: &str = "cat,It purrs\ncow,It moos\nten,Five twice\nwin,Come first\n";
/// Numbers for a user and a group that are not root's. They need no account.
const OTHER: u32 = 60_001;

/// A folder that holds `list.txt`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("list.txt", LIST);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    fn owner_and_mode(&self, name: &str) -> (u32, u32, u32) {
        let file = fs::metadata(self.path(name)).unwrap();
        (file.uid(), file.gid(), file.mode())
    }

    /// A shell in the folder, in which `make` is the command.
    fn shell(&self, script: &str) -> Command {
        let make = r#"make() { "$0" skeleton make --steps=20000 --threads=1 "$@"; }"#;
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{make}; {script}"), KLIQUE])
            .current_dir(&self.0);
        shell
    }

    #[track_caller]
    fn succeeds(&self, script: &str) {
        let end = self.shell(script).output().unwrap();
        assert!(end.status.success(), "{script}: {end:?}");
    }

    #[track_caller]
    fn refuses(&self, script: &str, message: &str) {
        let files = || fs::read_dir(&self.0).unwrap().count();
        let before = files();
        let end = self.shell(script).output().unwrap();
        let said = String::from_utf8_lossy(&end.stderr);
        assert!(said.contains(message), "{script}: {said}");
        assert_eq!((end.status.code(), end.stdout), (Some(2), Vec::new()));
        assert_eq!(files(), before, "{script}");
    }
}

#[test]
fn a_saved_puzzle_of_other_words_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder.write("other.txt", "violin\noboe\nviola\n");
    folder.succeeds("make list.txt -o a.ipuz");
    folder.succeeds("make list.txt --seed 2 -o a.ipuz");
    let saved = folder.read("a.ipuz");
    folder.refuses("make other.txt -o a.ipuz", "a puzzle of other words");
    assert_eq!(folder.read("a.ipuz"), saved);
    folder.succeeds("make other.txt -o a.ipuz --force");
    assert_ne!(folder.read("a.ipuz"), saved);
}

#[test]
fn other_text_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder.succeeds("make list.txt -o a.txt");
    let puzzle = folder.read("a.txt");
    let table = "Words\n\n┌───┬───┐\n│cat│cow│\n│ten│win│\n└───┴───┘\n";
    let (annotated, prefaced) = (format!("{puzzle}\nMine\n"), format!("Mine\n\n{puzzle}"));
    for text in [LIST, "cat\n", table, &annotated, &prefaced] {
        folder.write("a.txt", text);
        folder.refuses("make -o out.pdf *.txt", "a.txt: this file holds");
        folder.refuses("sort a.txt | make - -o a.txt", "--force");
        assert_eq!(folder.read("a.txt"), text);
        folder.succeeds("make list.txt -o a.txt --force");
        assert_eq!(folder.read("a.txt"), puzzle);
    }
    folder.refuses("make list.txt -o list.txt --force", "this is the word list");
}

#[test]
fn an_empty_file_and_every_kind_of_text_puzzle_are_replaced() {
    let folder = Folder::new();
    folder.write("a.txt", "");
    folder.write("bare.txt", "cat\ncow\nwagon\n");
    for list in ["list.txt", "bare.txt"] {
        for look in ["", "--title=", "--author=Ada --word-bank --reveal=cat"] {
            for sheets in ["both", "worksheet", "key"] {
                folder.succeeds(&format!("make {list} {look} --sheets={sheets} -o a.txt"));
            }
        }
    }
    folder.succeeds("make list.txt --title=Last -o a.txt");
    assert!(folder.read("a.txt").starts_with("Last\n"));
}

#[test]
fn what_cannot_be_written_is_refused_before_the_search() {
    let folder = Folder::new();
    folder.write("kept.svg", "old");
    folder.set_mode("kept.svg", 0o444);
    symlink("nowhere/a.svg", folder.path("astray.svg")).unwrap();
    symlink("loop.svg", folder.path("loop.svg")).unwrap();
    // No word fits this board, so a search would end with another message and status.
    for (name, message) in [
        ("kept.svg", "kept.svg: this file is read-only"),
        ("astray.svg", "astray.svg: cannot write in nowhere"),
        ("loop.svg", "loop.svg: "),
        ("new.svg/", "this is a folder"),
    ] {
        folder.refuses(&format!("make list.txt --size 2 -o {name}"), message);
    }
    assert_eq!(folder.read("kept.svg"), "old");
}

#[test]
fn links_stay_links_even_if_they_lead_to_no_file_yet() {
    let folder = Folder::new();
    fs::create_dir(folder.path("site")).unwrap();
    symlink("site/latest.svg", folder.path("a.svg")).unwrap();
    symlink("week1.svg", folder.path("site/latest.svg")).unwrap();
    for title in ["First", "Second"] {
        folder.succeeds(&format!("make list.txt --title={title} -o a.svg"));
        assert!(folder.read("site/week1.svg").contains(title));
        assert!(folder.path("a.svg").is_symlink() && folder.path("site/latest.svg").is_symlink());
    }
}

#[test]
fn a_replaced_file_keeps_its_owner_and_mode() {
    let folder = Folder::new();
    folder.write("a.svg", "old");
    folder.set_mode("a.svg", 0o640);
    // Only root can set up a file of someone else's.
    let is_root = chown(folder.path("a.svg"), Some(OTHER), Some(OTHER)).is_ok();
    let before = folder.owner_and_mode("a.svg");
    folder.succeeds("make list.txt -o a.svg");
    assert_eq!(folder.owner_and_mode("a.svg"), before);

    if is_root {
        folder.write("shared.svg", &"old ".repeat(100_000));
        for (name, mode) in [(".", 0o777), ("list.txt", 0o644), ("shared.svg", 0o666)] {
            folder.set_mode(name, mode);
        }
        // The build's own folder may be closed to other users.
        folder.succeeds(r#"cp "$0" klique"#);
        let before = folder.owner_and_mode("shared.svg");
        let script = "./klique skeleton make --steps=20000 --threads=1 list.txt -o shared.svg";
        let end = folder.shell(script).uid(OTHER).gid(OTHER).output().unwrap();
        assert!(end.status.success(), "{end:?}");
        assert_eq!(folder.owner_and_mode("shared.svg"), before);
        assert_eq!(folder.read("shared.svg"), folder.read("a.svg"));
    }
}

#[test]
fn a_limit_on_the_size_of_files_leaves_no_draft() {
    Folder::new().refuses("ulimit -f 8; make list.txt -o a.txt a.html", "a.html: ");
}
