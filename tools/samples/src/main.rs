//! Writes the generated files of every sample to `data/`.

fn main() -> std::io::Result<()> {
    for sample in tieout_samples::generate() {
        for file in &sample.files {
            std::fs::write(sample.folder().join(&file.name), &file.text)?;
        }
    }
    Ok(())
}
