//! The code's shape: no modules import each other in a circle, and shared code imports no game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::program::root;

const GAMES: [&str; 2] = ["ubongo", "uggtect"];

type Imports = BTreeMap<String, BTreeSet<String>>;

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// For each file or folder at the top of a crate, those that it names after `crate::`.
fn imports(name: &str) -> Imports {
    let mut imports = Imports::new();
    for entry in fs::read_dir(root().join("crates").join(name).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_string_lossy().into_owned();
        let text: String = sources(&path).iter().filter_map(|file| fs::read_to_string(file).ok()).collect();
        let named = text.split("crate::").skip(1).filter_map(|rest| rest.split([':', ';']).next());
        imports.entry(module.clone()).or_default().extend(named.filter(|it| *it != module).map(String::from));
    }
    imports.retain(|module, _| !["lib", "main"].contains(&module.as_str()));
    imports
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for name in ["referee", "vision", "engine", "server", "cli"] {
        let mut left = imports(name);
        assert!(left.len() > 2, "{name}");
        while let Some(leaf) = left.keys().find(|it| left[*it].iter().all(|used| !left.contains_key(used))).cloned() {
            left.remove(&leaf);
        }
        assert!(left.is_empty(), "{name}: {left:?}");
    }
}

#[test]
fn shared_code_imports_no_game() {
    for name in ["referee", "vision", "engine", "server"] {
        for (module, used) in imports(name) {
            assert!(GAMES.iter().all(|game| !used.contains(*game)), "{name}: {module} imports {used:?}");
        }
    }
}
