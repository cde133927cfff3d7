//! Table files by the offsets of `docs/format.md`, for making ones that lie.

pub const PAYLOAD: usize = 4096;
pub const PAGE: usize = 4096;

pub fn payload(file: &[u8]) -> Option<&[u8]> {
    let len = u64::from_le_bytes(*file.get(20..)?.first_chunk()?);
    file.get(PAYLOAD..)?.get(..usize::try_from(len).ok()?)
}

/// Makes every checksum right for the bytes that the file has now.
pub fn reseal(file: &mut Vec<u8>) {
    let Some(header) = file.get_mut(..PAYLOAD) else { return };
    let checksum = crc32fast::hash(&header[..PAYLOAD - 4]).to_le_bytes();
    header[PAYLOAD - 4..].copy_from_slice(&checksum);
    let Some(payload) = payload(file).map(<[u8]>::to_vec) else { return };
    file.truncate(PAYLOAD + payload.len());
    for (index, page) in (0u64..).zip(payload.chunks(PAGE)) {
        file.extend(
            crc32fast::hash(&[page, &index.to_le_bytes(), &checksum].concat()).to_le_bytes(),
        );
    }
}
