//! `klique completions` and `klique man`, which are drawn from the definitions of the flags.

use std::io::Write;
use std::path::PathBuf;

use clap_complete::{Generator, Shell};
use clap_mangen::Man;

use super::{Failure, Status, files, output};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  klique completions bash > ~/.local/share/bash-completion/completions/klique
  klique completions fish > ~/.config/fish/completions/klique.fish")]
pub(super) struct Completions {
    /// The shell to write them for
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, mut program: clap::Command) -> Result<Status, Failure> {
        program.set_bin_name("klique");
        program.build();
        output::with_stdout(|out| self.shell.try_generate(&program, out))?;
        Ok(Status::Answer)
    }
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  klique man | man -l -
  klique man ~/.local/share/man/man1")]
pub(super) struct Manual {
    /// Write a page for every command into this folder [default: print the main page]
    folder: Option<PathBuf>,
}

impl Manual {
    pub(super) fn run(self, program: clap::Command) -> Result<Status, Failure> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        let Some(folder) = self.folder else {
            let page = render(&Man::new(program))?;
            output::with_stdout(|out| out.write_all(&page))?;
            return Ok(Status::Answer);
        };
        std::fs::create_dir_all(&folder)
            .map_err(|cause| Failure::about(folder.display(), cause))?;
        let mut commands = vec![program];
        while let Some(command) = commands.pop() {
            commands.extend(command.get_subcommands().cloned());
            let page = Man::new(command);
            files::write(&folder.join(page.get_filename()), &render(&page)?)?;
        }
        Ok(Status::Answer)
    }
}

fn render(page: &Man) -> Result<Vec<u8>, Failure> {
    let mut roff = Vec::new();
    page.render(&mut roff)?;
    Ok(roff)
}
