//! Which glyphs a person can see.
//!
//! Attributes would miss text that is covered or clipped, and would condemn white on blue. So the
//! picture decides: a word is seen if there is contrast where it stands, and its colour is part of that.

use super::{Glyph, Picture, Rect, Space, Style, concealed, hull};

/// In points on a page of this size or more. Charts have labels nearly as small.
pub const SMALLEST_LEGIBLE: f32 = 2.5;
const FULL_PAGE: f32 = 792.0;
/// Out of 255, in any one of the three colours.
const LEAST_CONTRAST: u8 = 20;
/// Less ink than this, in points each way, may leave no trace although it is drawn.
const SPECK: f32 = 2.2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Seen,
    Hidden,
    /// Not painted, but over ink: an OCR layer, unless that ink is other text.
    Layer,
    /// Too slight to tell. It goes with the run before it.
    Unclear,
}

/// The glyphs that are seen, and the stretches of text that are not.
pub fn split(
    glyphs: Vec<Glyph>,
    styles: &[Style],
    picture: &Picture,
    page: Rect,
) -> (Vec<Glyph>, Vec<String>) {
    let same_run = |x: &Glyph, y: &Glyph| {
        let reach = 2.0 * styles[x.style].size;
        let is_near = (0..2).all(|axis| (x.origin[axis] - y.origin[axis]).abs() <= reach);
        x.style == y.style && y.space_before == Space::None && is_near
    };
    let runs: Vec<&[Glyph]> = glyphs.chunk_by(same_run).collect();
    let mut verdicts: Vec<_> =
        runs.iter().map(|run| judge(run, &styles[run[0].style], picture, page)).collect();
    // A scan can be too dim for its letters to show in so small a picture.
    if styles.iter().all(|style| style.is_unpainted) && picture.inked_share() > 0.9 {
        return (glyphs, Vec::new());
    }
    if verdicts.contains(&Verdict::Layer) {
        settle_layers(&runs, &mut verdicts, picture, page);
    }
    let (mut seen, mut hidden) = (Vec::with_capacity(glyphs.len()), Vec::new());
    let (mut unseen, mut gap) = (Vec::<Glyph>::new(), Space::None);
    for (run, verdict) in runs.into_iter().zip(verdicts) {
        if verdict == Verdict::Hidden || (verdict == Verdict::Unclear && !unseen.is_empty()) {
            unseen.extend(run);
            // Hidden letters take up room, and are used in place of spaces.
            let bounds = hull(run.iter().map(|glyph| glyph.bounds));
            let takes_room = bounds[2] - bounds[0] > SPECK / 2.0;
            gap = gap.max(run[0].space_before).max(if takes_room { Space::Guessed } else { gap });
        } else {
            hidden.extend(concealed::text(&unseen, seen.last().zip(run.first()), styles));
            unseen.clear();
            seen.push(Glyph { space_before: run[0].space_before.max(gap), ..run[0] });
            seen.extend(&run[1..]);
            gap = Space::None;
        }
    }
    hidden.extend(concealed::text(&unseen, None, styles));
    (seen, hidden)
}

fn judge(run: &[Glyph], style: &Style, picture: &Picture, page: Rect) -> Verdict {
    let bounds = hull(run.iter().map(|glyph| glyph.bounds));
    let ink = if style.is_unpainted { bounds } else { hull(run.iter().map(|glyph| glyph.ink)) };
    let scale = ((page[2] - page[0]).max(page[3] - page[1]) / FULL_PAGE).min(1.0);
    let length = (bounds[2] - bounds[0]).hypot(bounds[3] - bounds[1]).max(style.size);
    let drawn = run.iter().filter(|glyph| !glyph.continues).count();
    let is_squeezed = drawn > 3 && {
        let (first, last) = (run[0].origin, run[run.len() - 1].origin);
        let span = (last[0] - first[0]).hypot(last[1] - first[1]);
        span < 0.03 * drawn as f32 * length.min(style.size)
    };
    let window = picture.window(ink, page, 1);
    if style.size < SMALLEST_LEGIBLE * scale || is_squeezed || window.is_empty() {
        return Verdict::Hidden;
    }
    if !picture.has_contrast(&window, LEAST_CONTRAST) {
        let is_speck = (ink[2] - ink[0]).min(ink[3] - ink[1]) < SPECK && run.len() == 1;
        return if is_speck && !run[0].letter.is_alphanumeric() {
            Verdict::Unclear
        } else {
            Verdict::Hidden
        };
    }
    if style.is_unpainted || style.opacity < LEAST_CONTRAST {
        return Verdict::Layer;
    }
    // The contrast may come from a neighbour, or from other text that this lies over.
    let (margin, share) = if style.is_light() { (2, 0.4) } else { (0, 0.75) };
    let is_word = run[0].letter.is_alphanumeric();
    let is_like_paper = (is_word || style.is_light())
        && picture.is_filled_with(&picture.window(bounds, page, margin), style.colour, share);
    if is_like_paper { Verdict::Hidden } else { Verdict::Seen }
}

fn settle_layers(runs: &[&[Glyph]], verdicts: &mut [Verdict], picture: &Picture, page: Rect) {
    let window = |run: &[Glyph]| picture.window(hull(run.iter().map(|g| g.bounds)), page, 1);
    let mut rest = picture.clone();
    for (run, _) in runs.iter().zip(&*verdicts).filter(|(_, verdict)| **verdict == Verdict::Seen) {
        rest.blank(window(run));
    }
    for (run, verdict) in runs.iter().zip(verdicts) {
        if *verdict == Verdict::Layer && !rest.has_contrast(&window(run), LEAST_CONTRAST) {
            *verdict = Verdict::Hidden;
        }
    }
}
