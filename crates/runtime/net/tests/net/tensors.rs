use playalike_net::tensors::decode;

fn refusal(header: &str, numbers: usize) -> String {
    let length = (header.len() as u64).to_le_bytes();
    decode(&[&length, header.as_bytes(), &vec![0; 4 * numbers]].concat())
        .map(drop)
        .unwrap_err()
        .to_string()
}

#[test]
fn a_file_that_would_swell_in_memory_is_refused() {
    let narrow = r#"{"a":{"dtype":"F32","shape":[3200000,1],"data_offsets":[0,12800000]}}"#;
    assert!(refusal(narrow, 3_200_000).contains("over the limit of 50000000 numbers"));
    assert!(refusal(narrow, 1).contains("not a whole safetensors file"));
    assert!(refusal(&" ".repeat(2 << 20), 0).contains("header is over the limit of 1 MB"));
}
