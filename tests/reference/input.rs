//! `docs/manual/input.md` as plain code that holds the whole input in memory. It leaves out the 4
//! MiB limit.

/// The cases before the first fault, and whether there is none.
pub type Reading<T> = (Vec<T>, bool);

/// The words of each line that has any.
fn lines(bytes: &[u8]) -> Vec<Vec<String>> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let units: Vec<_> = pairs.iter().map(|pair| unit(*pair)).collect();
        String::from_utf16_lossy(&units) + if matches!(odd, [] | [0x1a]) { "" } else { "?" }
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => bytes.utf8_chunks().fold(String::new(), |text, chunk| {
            let invalid = match chunk.invalid() {
                [] => "",
                [0xa0] => " ",
                _ => "?",
            };
            text + chunk.valid() + invalid
        }),
    };
    let text =
        text.strip_prefix('\u{feff}').unwrap_or(&text).trim_end_matches(['\r', '\n', '\x1a']);
    let words = |line: &str| {
        let words = line.split([' ', '\t', ',', ';', '"', '\u{a0}', '\u{2007}', '\u{202f}']);
        words.filter(|word| !word.is_empty()).map(String::from).collect::<Vec<_>>()
    };
    text.split(['\r', '\n']).map(words).filter(|words| !words.is_empty()).collect()
}

fn number(word: &str, least: u64, most: u64) -> Option<usize> {
    let number = word.parse::<u64>().ok().filter(|number| number.to_string() == word)?;
    (least..=most).contains(&number).then_some(number as usize)
}

fn cells(words: &[String]) -> Option<String> {
    Some(words.concat()).filter(|cells| cells.bytes().all(|cell| cell == b'0' || cell == b'1'))
}

/// Each board as its cells.
pub fn boards(bytes: &[u8], rows: usize, columns: usize) -> Reading<String> {
    let mut boards = Vec::new();
    let mut read = || {
        let lines = lines(bytes);
        let count = number(&lines.first()?[0], 0, 10u64.pow(18))?;
        let mut pending = String::new();
        for (index, words) in lines.iter().enumerate() {
            let cells = cells(&words[usize::from(index == 0)..])?;
            let is_row = index > 0 && cells.len() == columns;
            (is_row || pending.is_empty() && cells.len() % (rows * columns) == 0).then_some(())?;
            pending += &cells;
            (boards.len() + pending.len().div_ceil(rows * columns) <= count).then_some(())?;
            while pending.len() >= rows * columns {
                boards.push(pending.drain(..rows * columns).collect());
            }
        }
        (boards.len() == count).then_some(())
    };
    let sound = read().is_some();
    (boards, sound)
}

/// Each case as its K and its row.
pub fn rows(bytes: &[u8]) -> Reading<(u8, String)> {
    let header = |words: &[String]| {
        Some((number(words.first()?, 1, 100_000_000)?, number(words.get(1)?, 1, 255)? as u8))
    };
    let mut cases = Vec::new();
    let mut read = || {
        let lines = lines(bytes);
        let count = number(&lines.first()?[0], 0, 10u64.pow(18))?;
        let mut lines = lines.iter().enumerate();
        while let Some((index, words)) = lines.next() {
            let mut words = &words[usize::from(index == 0)..];
            let mut on_line = Vec::new();
            if index > 0 && words.len() == 2 {
                let (places, k) = header(words)?;
                on_line.push((k, cells(lines.next()?.1).filter(|row| row.len() == places)?));
                words = &[];
            }
            while !words.is_empty() {
                let (places, k) = header(words)?;
                let taken = (1..=words.len() - 2)
                    .find(|taken| words[2..2 + taken].concat().len() == places)?;
                on_line.push((k, cells(&words[2..2 + taken])?));
                words = &words[2 + taken..];
                (words.is_empty() || taken == 1 || taken == places).then_some(())?;
            }
            (cases.len() + on_line.len() <= count).then_some(())?;
            cases.extend(on_line);
        }
        (cases.len() == count).then_some(())
    };
    let sound = read().is_some();
    (cases, sound)
}
