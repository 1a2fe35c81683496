#[test]
fn the_committed_samples_are_what_the_generator_writes() {
    for sample in tieout_samples::generate() {
        for file in &sample.files {
            let committed = std::fs::read_to_string(sample.folder().join(&file.name)).unwrap();
            assert!(committed == file.text, "data/{}/{} is stale: cargo run -p tieout-samples", sample.name, file.name);
        }
        let files_kept = std::fs::read_dir(sample.folder()).unwrap().count();
        assert_eq!(files_kept, sample.files.len() + 1, "data/{} holds them and semantic.yaml", sample.name);
    }
}
