//! Joins each language's areas into one text, without their comments.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=catalogue");
    let out = env::var_os("OUT_DIR").unwrap_or_default();
    for language in fs::read_dir("catalogue")? {
        let language = language?;
        let mut areas = fs::read_dir(language.path())?.map(|area| Ok(area?.path())).collect::<io::Result<Vec<_>>>()?;
        areas.sort();
        let texts = areas.iter().map(fs::read_to_string).collect::<io::Result<Vec<_>>>()?;
        let entries: Vec<_> =
            texts.iter().flat_map(|text| text.lines()).filter(|line| !line.starts_with('#')).collect();
        fs::write(Path::new(&out).join(language.file_name()).with_extension("txt"), entries.join("\n"))?;
    }
    Ok(())
}
