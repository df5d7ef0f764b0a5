//! Tells whether a video file stops in the middle of something, which decoders take for its end.

use std::io::{ErrorKind, Read, Result, Seek, SeekFrom};

/// A whole file has a handful of outer pieces, or one for each frame if it was streamed.
const MOST_PIECES: usize = 1_000_000;

/// Reads one piece's header and gives the length of what follows it. `None` means that the walk cannot go on.
type Header<R> = fn(&mut R) -> Result<Option<u64>>;

/// Steps over the outer pieces of an MP4, MOV, AVI, MKV or WebM file. For other files the answer is no.
pub fn ends_early<R: Read + Seek>(mut file: R) -> Result<bool> {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let header: Header<R> = match bytes(&mut file) {
        Ok([_, _, _, _, b'f', b't', b'y', b'p']) => mp4_box,
        Ok([b'R', b'I', b'F', b'F', ..]) => riff_chunk,
        Ok([0x1a, 0x45, 0xdf, 0xa3, ..]) => matroska_element,
        _ => return Ok(false),
    };
    let mut position = 0;
    for _ in 0..MOST_PIECES {
        if position >= length {
            break;
        }
        file.seek(SeekFrom::Start(position))?;
        match header(&mut file) {
            Ok(Some(content)) => position = file.stream_position()?.saturating_add(content),
            Ok(None) => break,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(true),
            Err(error) => return Err(error),
        }
    }
    Ok(position > length)
}

fn bytes<const N: usize>(file: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// A length that a recorder never came back to fill in.
const UNFINISHED: Option<u64> = Some(u64::MAX);

fn mp4_box(file: &mut impl Read) -> Result<Option<u64>> {
    let (length, name) = (u32::from_be_bytes(bytes(file)?), bytes(file)?);
    Ok(match (length, &name) {
        (0, b"mdat") => UNFINISHED,
        (1, b"mdat") => u64::from_be_bytes(bytes(file)?).checked_sub(16),
        (_, b"ftyp" | b"moov" | b"mdat" | b"moof" | b"free" | b"wide" | b"skip" | b"uuid" | b"meta" | b"sidx") => {
            u64::from(length).checked_sub(8)
        }
        // Phones append data of their own after the last box.
        _ => None,
    })
}

fn riff_chunk(file: &mut impl Read) -> Result<Option<u64>> {
    Ok(match (&bytes(file)?, u32::from_le_bytes(bytes(file)?)) {
        (b"RIFF", 0) => UNFINISHED,
        (b"RIFF", length) => Some(length.into()),
        _ => None,
    })
}

fn matroska_element(file: &mut impl Read) -> Result<Option<u64>> {
    let (Some(_id), Some((length, bits))) = (matroska_number(file)?, matroska_number(file)?) else { return Ok(None) };
    // All ones stands for an open length, and the walk then goes on inside the element.
    Ok(Some(if length.count_ones() == bits { 0 } else { length }))
}

/// The value and its number of bits. The first byte's leading zeros count the bytes that follow.
fn matroska_number(file: &mut impl Read) -> Result<Option<(u64, u32)>> {
    let [first @ 1..=u8::MAX] = bytes(file)? else { return Ok(None) };
    let more = first.leading_zeros();
    let mut value = u64::from(first & (0x7f >> more));
    for _ in 0..more {
        value = value << 8 | u64::from(u8::from_be_bytes(bytes(file)?));
    }
    Ok(Some((value, 7 * (more + 1))))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const WHOLE: [&[u8]; 4] = [
        b"\0\0\0\x0cftypisom\0\0\0\x01mdat\0\0\0\0\0\0\0\x14data\0\0\0\x0cmoovdata",
        b"RIFF\x08\0\0\0AVI data",
        b"\x1a\x45\xdf\xa3\x81-\x18\x53\x80\x67\x40\x04data",
        b"\x1a\x45\xdf\xa3\x81-\x18\x53\x80\x67\xff\x1f\x43\xb6\x75\xff\xa3\x84data",
    ];

    #[test]
    fn a_cut_file_is_told_from_a_whole_one() {
        for file in WHOLE {
            assert!(!ends_early(Cursor::new(file)).unwrap());
            assert!((1..=5).all(|lost| ends_early(Cursor::new(&file[..file.len() - lost])).unwrap()));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_mutated_file_gets_an_answer(
            file in prop::sample::select(&WHOLE),
            edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
        ) {
            let mut file = file.to_vec();
            for (at, byte) in edits {
                *at.get_mut(&mut file) = byte;
            }
            prop_assert!(ends_early(Cursor::new(file)).is_ok());
        }
    }
}
