//! Several files in one input: each follows a line with its name.

const MARK: &[u8] = b"\n==> ";

pub fn pack<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let entries =
        files.into_iter().flat_map(|(name, bytes)| [MARK, name.as_bytes(), b"\n", bytes].concat());
    entries.collect()
}

pub fn unpack(input: &[u8]) -> Vec<(&str, &[u8])> {
    let starts = (0..input.len()).filter(|&start| input[start..].starts_with(MARK));
    let bounds = Vec::from_iter(starts.chain([input.len()]));
    let file = |pair: &[usize]| {
        let part = input.get(pair[0] + MARK.len()..pair[1])?;
        let (name, bytes) = part.split_at(part.iter().position(|&byte| byte == b'\n')?);
        Some((str::from_utf8(name).ok()?, &bytes[1..]))
    };
    bounds.windows(2).filter_map(file).collect()
}
