//! A small picture, and whether it seems to hold lines of text.

use std::ops::Range;

use super::Rect;

/// Neighbouring pixels that differ by this much are the edge of a stroke.
const EDGE: u8 = 24;
/// Lines are looked for in strips this many pixels wide, so that they may slant a little.
const STRIP: usize = 64;
/// In a strip, a row through small letters has at least this many edges.
const DENSE: u32 = 9;
/// The height in pixels of a line's small letters.
const LINE_HEIGHTS: Range<usize> = 3..28;
/// Prose has lines that run through this many strips. Together they must fill the second number.
const LONG_LINE: usize = 3;
const FEWEST_PIECES: usize = 6;

#[derive(Clone)]
pub struct Picture {
    pixels: Vec<[u8; 3]>,
    width: usize,
    height: usize,
}

pub struct Window {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Window {
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
    }
}

impl Picture {
    /// From rows of red, green and blue that start every `stride` bytes.
    pub fn new(bytes: &[u8], width: usize, stride: usize) -> Self {
        let mut pixels = Vec::with_capacity(bytes.len() / 3);
        for row in bytes.chunks_exact(stride) {
            pixels.extend_from_slice(&row.as_chunks().0[..width]);
        }
        Self { pixels, width, height: bytes.len() / stride }
    }

    /// Where a part of the page is, with a margin in pixels. It is empty for a part off the page.
    pub fn window(&self, part: Rect, page: Rect, margin: usize) -> Window {
        let along = |from: f32, to: f32, length: f32, pixels: usize| {
            let [from, to] = [from, to].map(|at| at * pixels as f32 / length);
            if to < 0.0 || from > pixels as f32 {
                return 0..0;
            }
            (from as usize).saturating_sub(margin)
                ..pixels.min((to as usize).saturating_add(1 + margin))
        };
        Window {
            columns: along(part[0] - page[0], part[2] - page[0], page[2] - page[0], self.width),
            rows: along(page[3] - part[3], page[3] - part[1], page[3] - page[1], self.height),
        }
    }

    fn rows_in(&self, window: &Window) -> impl Iterator<Item = &[[u8; 3]]> {
        let Window { columns, rows } = window;
        let rows = if window.is_empty() { 0..0 } else { rows.clone() };
        rows.map(move |row| &self.pixels[row * self.width..][columns.clone()])
    }

    /// Whether two of its pixels differ by this much in any one of the three colours.
    pub fn has_contrast(&self, window: &Window, least: u8) -> bool {
        let (mut low, mut high) = ([u8::MAX; 3], [0; 3]);
        self.rows_in(window).flatten().any(|pixel| {
            (0..3).any(|colour| {
                low[colour] = low[colour].min(pixel[colour]);
                high[colour] = high[colour].max(pixel[colour]);
                high[colour] - low[colour] >= least
            })
        })
    }

    /// Whether more than that share of the window has this colour, or nearly.
    pub fn is_filled_with(&self, window: &Window, colour: [u8; 3], share: f32) -> bool {
        let is_like =
            |pixel: &&[u8; 3]| pixel.iter().zip(colour).all(|(x, y)| x.abs_diff(y) < EDGE);
        let area = window.columns.len() * window.rows.len();
        let most_others = ((1.0 - share) * area as f32) as usize;
        self.rows_in(window).flatten().filter(|pixel| !is_like(pixel)).nth(most_others).is_none()
    }

    /// Fills a window with the colour beside it.
    pub fn blank(&mut self, window: Window) {
        if !window.is_empty() {
            let beside = window.columns.start.saturating_sub(1);
            let colour = self.pixels[window.rows.start * self.width + beside];
            for row in window.rows {
                self.pixels[row * self.width..][window.columns.clone()].fill(colour);
            }
        }
    }

    pub fn inked_share(&self) -> f32 {
        let inked = self.pixels.iter().filter(|pixel| u8::MAX - pixel[1] > EDGE).count();
        inked as f32 / self.pixels.len().max(1) as f32
    }

    /// Upright or on its side. Charts, logos and photographs seldom pass, and so cost no OCR.
    pub fn looks_like_text(&self) -> bool {
        let (strips, side_strips) = (self.width.div_ceil(STRIP), self.height.div_ceil(STRIP));
        let mut upright = vec![vec![0; self.height]; strips];
        let mut sideways = vec![vec![0; self.width]; side_strips];
        let is_edge = |x: &[u8; 3], y: &[u8; 3]| u32::from(x[1].abs_diff(y[1]) >= EDGE);
        let rows: Vec<_> = self.pixels.chunks_exact(self.width.max(1)).collect();
        for (number, row) in rows.iter().enumerate().skip(1) {
            if *row == rows[number - 1] && row[1..] == row[..self.width - 1] {
                continue;
            }
            for (strip, pixels) in upright.iter_mut().zip(row.chunks(STRIP)) {
                strip[number] = pixels.iter().zip(&pixels[1..]).map(|(x, y)| is_edge(x, y)).sum();
            }
            for (count, (x, y)) in
                sideways[number / STRIP].iter_mut().zip(row.iter().zip(rows[number - 1]))
            {
                *count += is_edge(x, y);
            }
        }
        [upright, sideways].iter().any(|edges| pieces_of_long_lines(edges) >= FEWEST_PIECES)
    }
}

/// `edges` has a count for each row of each strip.
fn pieces_of_long_lines(edges: &[Vec<u32>]) -> usize {
    let (mut total, mut before) = (0, Vec::<(Range<usize>, usize)>::new());
    for strip in edges {
        let length_so_far = |band: &Range<usize>| {
            let is_next = |other: &Range<usize>| {
                other.start < band.end
                    && band.start < other.end
                    && other.len() < 2 * band.len()
                    && band.len() < 2 * other.len()
            };
            1 + before
                .iter()
                .filter(|(other, _)| is_next(other))
                .map(|(_, n)| *n)
                .max()
                .unwrap_or(0)
        };
        let here: Vec<_> = bands(strip).map(|band| (band.clone(), length_so_far(&band))).collect();
        for (_, length) in &here {
            total += match length {
                ..LONG_LINE => 0,
                &LONG_LINE => LONG_LINE,
                _ => 1,
            };
        }
        before = here;
    }
    total
}

/// The runs of dense rows that are as high as a line, and stand out from the rows around them.
fn bands(edges: &[u32]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    edges.chunk_by(|x, y| (*x >= DENSE) == (*y >= DENSE)).filter_map(move |run| {
        let band = start..start + run.len();
        start = band.end;
        let peak = run.iter().max().copied().unwrap_or(0);
        let is_clear = |rows: &[u32]| rows.iter().min().is_none_or(|least| 5 * least <= peak);
        let above = &edges[band.start.saturating_sub(band.len())..band.start];
        let below = &edges[band.end..edges.len().min(band.end + band.len())];
        let is_line = peak >= DENSE && LINE_HEIGHTS.contains(&band.len());
        (is_line && is_clear(above) && is_clear(below)).then_some(band)
    })
}
