/// Turns byte offsets into line numbers, counted from 1.
pub struct Lines {
    breaks: Vec<u32>,
}

impl Lines {
    pub fn new(text: &str) -> Lines {
        Lines { breaks: memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect() }
    }

    pub fn start_of(&self, line: u32) -> u32 {
        line.checked_sub(2).and_then(|place| self.breaks.get(place as usize)).map_or(0, |end| end + 1)
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.breaks.partition_point(|&at| at < offset) as u32 + 1
    }
}
