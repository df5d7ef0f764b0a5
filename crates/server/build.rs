//! The page is embedded, so a file added to it must rebuild the program.

fn main() {
    println!("cargo::rerun-if-changed=page");
}
