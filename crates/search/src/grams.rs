//! Rules out most files for an exact search without reading them.
//!
//! Each block of lines has a filter with one bit for each short run of bytes in it. The filters of many files are
//! stored on pages, side by side and bit by bit, so that one short read answers for all filters of a size.

use serde::{Deserialize, Serialize};

/// A long text holds nearly every run somewhere, so each block of its lines has a filter of its own.
const BLOCK_BYTES: usize = 64 << 10;
const SMALLEST_FILTER: usize = 16;
const LARGEST_FILTER: usize = 4096;
const SIZES: usize = (LARGEST_FILTER / SMALLEST_FILTER).ilog2() as usize + 1;
/// Most files hold every three letters of a name. Few hold every six.
const LONG_RUN: u32 = 6;
const PAGE_BYTES: usize = 512;
/// More would rule out hardly another file.
const MOST_HASHES: usize = 64;

/// The filters of one text. Case is ignored, and runs may share a bit.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Grams(#[serde(with = "serde_bytes")] Box<[u8]>);

/// Gives two hashes for each byte: of the three bytes that end there, and of the six if they are in one word.
/// Where there is no such run, the hash is 0.
#[inline(always)]
fn for_each_hash(text: &[u8], mut visit: impl FnMut(usize)) {
    const IN_WORD: u8 = 0x80;
    /// In lower case, and 0 for what is not ASCII.
    static FOLDED: [u8; 256] = {
        let (mut table, mut byte) = ([0; 256], 0u8);
        while byte < 128 {
            let is_in_word = byte.is_ascii_alphanumeric() || byte == b'_';
            table[byte as usize] = byte.to_ascii_lowercase() | if is_in_word { IN_WORD } else { 0 };
            byte += 1;
        }
        table
    };
    const WORD: u64 = u64::from_ne_bytes([IN_WORD; 8]) << (64 - 8 * LONG_RUN);
    let hash = |run: u64| ((run ^ run >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
    let (mut latest, mut known) = (0u64, 0u32);
    for &byte in text {
        let folded = FOLDED[usize::from(byte)];
        (latest, known) = (latest >> 8 | u64::from(folded) << 56, known << 1 | u32::from(folded != 0));
        visit(if known & 7 == 7 { hash(latest >> 40) } else { 0 });
        visit(if latest & WORD == WORD { hash(latest >> (64 - 8 * LONG_RUN)) } else { 0 });
    }
}

/// The bits that a text which holds this one must have, the most telling first.
pub(crate) fn hashes(text: &[u8]) -> Vec<usize> {
    let mut all = Vec::new();
    for_each_hash(text, |hash| all.push(hash));
    let (short, long) = (all.iter().step_by(2), all.iter().skip(1).step_by(2));
    long.chain(short).copied().filter(|&hash| hash != 0).collect()
}

impl Grams {
    pub fn of(text: &str) -> Grams {
        // The number of different runs grows more slowly than the text.
        let size = (((text.len() as f64).powf(0.7) * 1.1) as usize).next_power_of_two();
        let size = if text.len() > BLOCK_BYTES { LARGEST_FILTER } else { size.clamp(SMALLEST_FILTER, LARGEST_FILTER) };
        // A byte for each bit, since storing one is faster than changing one.
        let (mut filters, mut rest, mut seen) = (Vec::new(), text.as_bytes(), vec![0u8; size * 8]);
        while !rest.is_empty() {
            let line_end = rest.get(BLOCK_BYTES..).and_then(|beyond| memchr::memchr(b'\n', beyond));
            let block;
            (block, rest) = rest.split_at(line_end.map_or(rest.len(), |end| BLOCK_BYTES + end + 1));
            for_each_hash(block, |hash| seen[hash & (size * 8 - 1)] = 1);
            let pack = |bits: &[u8; 8]| (u64::from_le_bytes(*bits).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            filters.extend(seen.as_chunks().0.iter().map(pack));
            seen.fill(0);
        }
        Grams(filters.into())
    }
}

/// What a line must hold to match: for each entry, some one of its strings, as hashes.
pub(crate) type Needs = Vec<Vec<Vec<usize>>>;

impl Grams {
    fn filters(&self) -> impl Iterator<Item = &[u8]> {
        self.0.chunks(LARGEST_FILTER)
    }

    pub(crate) fn meet(&self, needs: &Needs) -> bool {
        self.filters().any(|filter| {
            let has = |hash: &usize| filter[hash / 8 % filter.len()] & 1 << (hash % 8) != 0;
            needs.iter().all(|any| any.iter().any(|hashes| hashes.iter().all(has)))
        })
    }
}

/// Where the filters of one size are. Each of their bits has a row, in which each filter has a column.
struct Sheet {
    rows: usize,
    columns: usize,
    /// It names the file of each column, and the rows follow it.
    first_page: usize,
}

impl Sheet {
    /// The first page of all has the number of filters of each size.
    fn all(counts: impl Iterator<Item = usize>) -> Vec<Sheet> {
        let mut first_page = 1;
        let sheet = |(size, columns)| {
            let sheet = Sheet { rows: (SMALLEST_FILTER * 8) << size, columns, first_page };
            if columns > 0 {
                first_page += 1 + sheet.rows.div_ceil(sheet.rows_on_a_page());
            }
            sheet
        };
        counts.enumerate().map(sheet).filter(|sheet| sheet.columns > 0).collect()
    }

    fn row_bytes(&self) -> usize {
        self.columns.div_ceil(8)
    }

    fn rows_on_a_page(&self) -> usize {
        PAGE_BYTES.div_ceil(self.row_bytes())
    }

    /// Those of the columns in `among` that have all of `hashes`.
    fn narrowed(&self, mut among: Vec<u8>, hashes: &[usize], page: &dyn Fn(usize) -> Vec<u8>) -> Vec<u8> {
        for row in hashes.iter().take(MOST_HASHES).map(|hash| hash % self.rows) {
            if among.iter().all(|&byte| byte == 0) {
                break;
            }
            let page = page(self.first_page + 1 + row / self.rows_on_a_page());
            let row = page.iter().skip(row % self.rows_on_a_page() * self.row_bytes());
            among.iter_mut().zip(row).for_each(|(left, has)| *left &= has);
        }
        among
    }
}

fn set_bits(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.chunks(8).enumerate().flat_map(|(place, word)| {
        let mut bits = word.iter().rev().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then_some(place * 64 + bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        })
    })
}

fn page_of(numbers: impl Iterator<Item = u32>) -> Vec<u8> {
    numbers.flat_map(u32::to_le_bytes).collect()
}

fn numbers_on(page: &[u8]) -> impl Iterator<Item = u32> {
    page.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes))
}

/// Turns a square of eight bytes about its diagonal: Hacker's Delight, section 7-3.
fn transposed(mut square: u64) -> u64 {
    for (shift, mask) in [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0x0000_0000_F0F0_F0F0)] {
        let swapped = (square ^ square >> shift) & mask;
        square ^= swapped ^ swapped << shift;
    }
    square
}

/// What [`Pattern::candidates`](crate::Pattern::candidates) reads.
pub fn gram_pages(files: &[(u32, Grams)]) -> Vec<Vec<u8>> {
    let mut by_size: [Vec<(u32, &[u8])>; SIZES] = Default::default();
    for (file, grams) in files {
        for filter in grams.filters() {
            by_size[(filter.len() / SMALLEST_FILTER).ilog2() as usize].push((*file, filter));
        }
    }
    let mut pages = vec![page_of(by_size.iter().map(|filters| filters.len() as u32))];
    let sheets = Sheet::all(by_size.iter().map(Vec::len));
    for (sheet, filters) in sheets.iter().zip(by_size.iter().filter(|filters| !filters.is_empty())) {
        let mut rows = vec![0u8; sheet.rows * sheet.row_bytes()];
        for (place, eight_rows) in rows.chunks_mut(8 * sheet.row_bytes()).enumerate() {
            for (column, eight) in filters.chunks(8).enumerate() {
                let square = eight.iter().rev().fold(0, |square, (_, filter)| square << 8 | u64::from(filter[place]));
                for (row, byte) in transposed(square).to_le_bytes().into_iter().enumerate() {
                    eight_rows[row * sheet.row_bytes() + column] = byte;
                }
            }
        }
        pages.push(page_of(filters.iter().map(|&(file, _)| file)));
        pages.extend(rows.chunks(sheet.rows_on_a_page() * sheet.row_bytes()).map(<[u8]>::to_vec));
    }
    pages
}

/// In order. No other file on the pages holds a match.
pub(crate) fn candidates(needs: &Needs, page: &dyn Fn(usize) -> Vec<u8>) -> Vec<u32> {
    let mut files = Vec::new();
    for sheet in Sheet::all(numbers_on(&page(0)).map(|count| count as usize)) {
        let mut left = vec![u8::MAX; sheet.row_bytes()];
        for any in needs {
            let mut holders = vec![0; left.len()];
            for hashes in any {
                holders.iter_mut().zip(sheet.narrowed(left.clone(), hashes, page)).for_each(|(all, own)| *all |= own);
            }
            left = holders;
        }
        if left.iter().any(|&byte| byte != 0) {
            let owners: Vec<u32> = numbers_on(&page(sheet.first_page)).collect();
            files.extend(set_bits(&left).filter_map(|column| owners.get(column)));
        }
    }
    files.sort_unstable();
    files.dedup();
    files
}

#[cfg(test)]
mod tests {
    use super::{Grams, candidates, gram_pages, hashes};

    /// The pages and each file's own filters must agree.
    fn holders(files: &[(u32, Grams)], text: &str) -> Vec<u32> {
        let (pages, needs) = (gram_pages(files), vec![vec![hashes(text.as_bytes())]]);
        let found = candidates(&needs, &|number| pages[number].clone());
        assert_eq!(found, Vec::from_iter(files.iter().filter(|(_, grams)| grams.meet(&needs)).map(|(file, _)| *file)));
        found
    }

    #[test]
    fn every_line_of_a_long_text_is_held() {
        let lines: Vec<String> = (0..30_000).map(|number| format!("register_{number}_mask")).collect();
        let files = [(7, Grams::of(&lines.join("\n")))];
        assert!(lines.iter().all(|line| files[0].1.meet(&vec![vec![hashes(line.as_bytes())]])));
        assert!(lines.iter().step_by(2999).all(|line| holders(&files, line) == [7]));
        assert_eq!(holders(&files, "something else"), [0; 0]);
    }

    #[test]
    fn every_part_of_a_line_is_held_in_any_case() {
        let line = "größe = parseHTTP_headers(用户, x);";
        let files = [(0, Grams::of(line))];
        let edges: Vec<usize> = (0..=line.len()).filter(|&at| line.is_char_boundary(at)).collect();
        for (place, &start) in edges.iter().enumerate() {
            assert!(edges[place..].iter().all(|&end| holders(&files, &line[start..end].to_ascii_uppercase()) == [0]));
        }
    }

    #[test]
    fn filters_of_many_sizes_stay_apart() {
        let text = |file: u32| if file.is_multiple_of(7) { "quite_other_wording " } else { "first_version_of_it " };
        let files: Vec<_> = (0..200).map(|file| (file, Grams::of(&text(file).repeat(1 + file as usize)))).collect();
        assert_eq!(holders(&files, "first_version"), Vec::from_iter((0..200).filter(|file| file % 7 != 0)));
        assert_eq!(holders(&files, "other_wording"), Vec::from_iter((0..200).step_by(7)));
    }
}
