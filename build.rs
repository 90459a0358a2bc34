//! Hashes the source code, so that a cluster can tell which workers divide a search alike.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_NATS").is_some() {
        let mut hasher = DefaultHasher::new();
        hash_source(Path::new("src"), &mut hasher)?;
        println!("cargo::rerun-if-changed=src");
        println!("cargo::rustc-env=KLIQUE_SOURCE={:x}", hasher.finish());
    }
    Ok(())
}

fn hash_source(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| entry.map(|entry| entry.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| hash_source(path, hasher));
    }
    if path.is_file() && path.extension() == Some("rs".as_ref()) {
        let mut text = fs::read(path)?;
        // A checkout on Windows is the same code.
        text.retain(|&byte| byte != b'\r');
        hasher.write(&text);
    }
    Ok(())
}
