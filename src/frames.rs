//! What the addon and the view helper send each other: a line that holds a length and JSON, then that much text.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

const LONGEST_LINE: u64 = 1 << 20;
/// A body of 64 MiB can grow threefold as it is decoded, and more as it is masked.
const LARGEST_RESERVE: u64 = 256 << 20;

pub fn write(to: &mut impl Write, head: &impl Serialize, text: &[u8]) -> io::Result<()> {
    let line = serde_json::to_string(&(text.len(), head))? + "\n";
    to.write_all(line.as_bytes())?;
    to.write_all(text)?;
    to.flush()
}

pub fn read<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<(T, String)> {
    let mut line = Vec::new();
    from.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    let (length, head): (u64, T) = serde_json::from_slice(&line)?;
    let mut text = String::with_capacity(length.min(LARGEST_RESERVE) as usize);
    if from.take(length).read_to_string(&mut text)? as u64 != length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((head, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_follow_each_other_and_a_cut_one_is_an_error() {
        let mut sent = Vec::new();
        write(&mut sent, &"a\nb", "[0,\"é\"]\n".as_bytes()).unwrap();
        let first_length = sent.len();
        write(&mut sent, &"", b"").unwrap();

        let mut whole = &sent[..];
        assert_eq!(read(&mut whole).unwrap(), ("a\nb".to_owned(), "[0,\"é\"]\n".into()));
        assert_eq!(read(&mut whole).unwrap(), (String::new(), String::new()));
        assert!((0..first_length).all(|cut| read::<String>(&mut &sent[..cut]).is_err()));
    }
}
