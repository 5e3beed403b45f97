fn main() {
    // The compiler notices a change to an embedded file, but not a new one.
    println!("cargo::rerun-if-changed=page");
}
