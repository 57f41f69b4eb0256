//! From the glyphs of a PDF page, and a picture of it, to the stretches of text that a person sees.
//!
//! A font's codes are put right (`spelling`), what leaves no trace in the picture is taken out
//! (`visibility`), and the rest is joined into `Fragment`s (`lines`). Their order is the caller's job.

mod concealed;
mod indic;
mod lines;
mod picture;
mod right_to_left;
mod spacing;
mod spelling;
mod visibility;

pub use picture::Picture;

/// Left, bottom, right and top, in the page's own points.
pub type Rect = [f32; 4];

/// How the glyphs of one text object are drawn.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub font: String,
    /// Tells fonts apart that have no name.
    pub font_id: usize,
    /// In points on the page.
    pub size: f32,
    /// Counter-clockwise, in degrees.
    pub angle: f32,
    pub colour: [u8; 3],
    pub opacity: u8,
    /// Its render mode draws nothing, as in an OCR layer.
    pub is_unpainted: bool,
    /// The number of the text that the file says these glyphs stand for.
    pub stated: Option<usize>,
}

impl Style {
    fn is_light(&self) -> bool {
        self.colour.iter().all(|&value| value > 200)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    #[default]
    None,
    /// PDFium infers it from a gap.
    Guessed,
    Drawn,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Glyph {
    pub letter: char,
    pub style: usize,
    pub origin: [f32; 2],
    /// From its origin to the next glyph's, and as high as its font.
    pub bounds: Rect,
    pub ink: Rect,
    pub space_before: Space,
    /// Its font does not say which letter it is, and `letter` is its raw code.
    pub is_unmapped: bool,
    /// It is a later letter of the same glyph as the one before.
    pub continues: bool,
}

/// Words on one baseline with no wide gap. Its frame is turned so that it runs along x, with y down.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// In whole degrees, from 0 to 359.
    pub direction: u16,
    pub font: String,
    pub is_faint: bool,
    /// For each part of the text between spaces.
    pub boxes: Vec<Rect>,
}

pub struct PageText {
    pub fragments: Vec<Fragment>,
    /// What can't be seen, without the remains of figures.
    pub hidden: Vec<String>,
    pub unmapped_share: f32,
    /// Something that looks like lines of text is drawn outside the fragments.
    pub has_pictured_text: bool,
    /// The share of the page that is not white, apart from the fragments.
    pub pictured_share: f32,
}

/// `stated` are the page's replacement texts. `page` is the part of it that the picture shows.
pub fn read(
    glyphs: Vec<Glyph>,
    mut styles: Vec<Style>,
    stated: &[String],
    mut picture: Picture,
    page: Rect,
) -> PageText {
    spelling::correct_sizes(&glyphs, &mut styles);
    let mut glyphs = spelling::corrected(glyphs, &styles, stated);
    spacing::forget_wild_guesses(&mut glyphs, &styles);
    let (seen, hidden) = visibility::split(glyphs, &styles, &picture, page);
    let unmapped = seen.iter().filter(|glyph| glyph.is_unmapped).count();
    let unmapped_share = unmapped as f32 / seen.len().max(1) as f32;
    let fragments = lines::fragments(seen, &styles);
    for &word in fragments.iter().flat_map(|fragment| &fragment.boxes) {
        picture.blank(picture.window(word, page, 1));
    }
    let (has_pictured_text, pictured_share) = (picture.looks_like_text(), picture.inked_share());
    PageText { fragments, hidden, unmapped_share, has_pictured_text, pictured_share }
}

fn joined(x: Rect, y: Rect) -> Rect {
    [x[0].min(y[0]), x[1].min(y[1]), x[2].max(y[2]), x[3].max(y[3])]
}

fn hull(rects: impl Iterator<Item = Rect>) -> Rect {
    rects.reduce(joined).unwrap_or_default()
}
