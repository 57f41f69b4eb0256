//! Reads a page's glyphs from the PDFium that Python has loaded. Through ctypes, the million calls
//! that a few papers need would take several times as long as parsing them.

use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_double, c_int, c_uint, c_ulong, c_void};

use copytrail_core::page::{Glyph, Space, Style};
use pyo3::prelude::*;

type Handle = *mut c_void;

macro_rules! functions {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {
        #[allow(non_snake_case)]
        pub struct Functions {
            $($name: unsafe extern "C" fn($($argument),*) -> $result,)*
        }

        impl Functions {
            /// # Safety
            /// `address_of` must give the address of PDFium's function of each name.
            pub unsafe fn new(address_of: &Bound<'_, PyAny>) -> PyResult<Self> {
                Ok(Self {$($name: {
                    let address: usize = address_of.call1((stringify!($name),))?.extract()?;
                    unsafe { std::mem::transmute::<usize, unsafe extern "C" fn($($argument),*) -> $result>(address) }
                },)*})
            }
        }
    };
}

functions! {
    FPDFPage_CountObjects(Handle) -> c_int;
    FPDFPage_GetObject(Handle, c_int) -> Handle;
    FPDFFormObj_CountObjects(Handle) -> c_int;
    FPDFFormObj_GetObject(Handle, c_ulong) -> Handle;
    FPDFPageObj_GetType(Handle) -> c_int;
    FPDFPageObj_CountMarks(Handle) -> c_int;
    FPDFPageObj_GetMark(Handle, c_ulong) -> Handle;
    FPDFPageObj_GetFillColor(Handle, *mut c_uint, *mut c_uint, *mut c_uint, *mut c_uint) -> c_int;
    FPDFPageObj_GetStrokeColor(Handle, *mut c_uint, *mut c_uint, *mut c_uint, *mut c_uint) -> c_int;
    FPDFPageObjMark_GetParamBlobValue(Handle, *const c_char, *mut u8, c_ulong, *mut c_ulong) -> c_int;
    FPDFPageObjMark_RemoveParam(Handle, Handle, *const c_char) -> c_int;
    FPDFTextObj_GetTextRenderMode(Handle) -> c_int;
    FPDFTextObj_GetFont(Handle) -> Handle;
    FPDFText_LoadPage(Handle) -> Handle;
    FPDFText_ClosePage(Handle) -> ();
    FPDFText_CountChars(Handle) -> c_int;
    FPDFText_GetUnicode(Handle, c_int) -> c_uint;
    FPDFText_GetTextObject(Handle, c_int) -> Handle;
    FPDFText_IsGenerated(Handle, c_int) -> c_int;
    FPDFText_IsHyphen(Handle, c_int) -> c_int;
    FPDFText_HasUnicodeMapError(Handle, c_int) -> c_int;
    FPDFText_GetFontSize(Handle, c_int) -> c_double;
    FPDFText_GetFontInfo(Handle, c_int, *mut u8, c_ulong, *mut c_int) -> c_ulong;
    FPDFText_GetMatrix(Handle, c_int, *mut [f32; 6]) -> c_int;
    FPDFText_GetLooseCharBox(Handle, c_int, *mut [f32; 4]) -> c_int;
    FPDFText_GetCharOrigin(Handle, c_int, *mut c_double, *mut c_double) -> c_int;
    FPDFText_GetCharBox(Handle, c_int, *mut c_double, *mut c_double, *mut c_double, *mut c_double) -> c_int;
}

const TEXT_OBJECT: c_int = 1;
const FORM_OBJECT: c_int = 5;
const ACTUAL_TEXT: &CStr = c"ActualText";
/// Render modes.
const STROKED: [c_int; 4] = [1, 2, 5, 6];
const FILLED: [c_int; 4] = [0, 2, 4, 6];

#[derive(Default)]
pub struct Drawn {
    pub glyphs: Vec<Glyph>,
    pub styles: Vec<Style>,
    pub stated: Vec<String>,
    /// By mark and by text object, the number of its stated text.
    stated_by: HashMap<Handle, usize>,
}

// SAFETY, for every call below: the caller vouches for the page, and each other handle has just come
// from it. Each pointer is to a local of the size that PDFium's headers give.
impl Functions {
    /// # Safety
    /// `page` must be an open page, which no other thread uses.
    pub unsafe fn drawn(&self, page: Handle) -> Option<Drawn> {
        let mut drawn = Drawn::default();
        unsafe {
            for number in 0..(self.FPDFPage_CountObjects)(page) {
                self.take_stated_text((self.FPDFPage_GetObject)(page, number), &mut drawn);
            }
            let text = Some((self.FPDFText_LoadPage)(page)).filter(|text| !text.is_null())?;
            self.read_glyphs(text, &mut drawn);
            (self.FPDFText_ClosePage)(text);
        }
        Some(drawn)
    }

    /// PDFium would put that text in the glyphs' place, whatever it says.
    unsafe fn take_stated_text(&self, object: Handle, drawn: &mut Drawn) {
        unsafe {
            let kind = (self.FPDFPageObj_GetType)(object);
            if kind == FORM_OBJECT {
                for number in 0..(self.FPDFFormObj_CountObjects)(object) {
                    let inner = (self.FPDFFormObj_GetObject)(object, number as c_ulong);
                    self.take_stated_text(inner, drawn);
                }
            }
            let marks = if kind == TEXT_OBJECT { (self.FPDFPageObj_CountMarks)(object) } else { 0 };
            for number in 0..marks {
                let mark = (self.FPDFPageObj_GetMark)(object, number as c_ulong);
                let (key, mut bytes, mut length) = (ACTUAL_TEXT.as_ptr(), [0; 1024], 0);
                let get = self.FPDFPageObjMark_GetParamBlobValue;
                if get(mark, key, bytes.as_mut_ptr(), bytes.len() as c_ulong, &mut length) != 0 {
                    drawn.stated_by.insert(mark, drawn.stated.len());
                    drawn.stated.push(pdf_string(bytes.get(..length as usize).unwrap_or_default()));
                    (self.FPDFPageObjMark_RemoveParam)(object, mark, key);
                }
                if let Some(&stated) = drawn.stated_by.get(&mark) {
                    drawn.stated_by.insert(object, stated);
                }
            }
        }
    }

    unsafe fn read_glyphs(&self, text: Handle, drawn: &mut Drawn) {
        let (mut style_of, mut space_before) = (HashMap::new(), Space::None);
        let (mut last, mut high_half) = ((std::ptr::null_mut(), 0), 0);
        unsafe {
            for at in 0..(self.FPDFText_CountChars)(text) {
                let code = (self.FPDFText_GetUnicode)(text, at);
                let object = (self.FPDFText_GetTextObject)(text, at);
                let is_unmapped = (self.FPDFText_HasUnicodeMapError)(text, at) == 1;
                let letter = match code {
                    0xD800..0xDC00 => {
                        high_half = code - 0xD800;
                        continue;
                    }
                    0xDC00..0xE000 => char::from_u32(0x10000 + (high_half << 10) + code - 0xDC00),
                    _ if (self.FPDFText_IsHyphen)(text, at) == 1 => Some('-'),
                    _ => char::from_u32(code),
                };
                let letter = letter.unwrap_or('\u{FFFD}');
                if object.is_null() || (self.FPDFText_IsGenerated)(text, at) == 1 {
                    space_before = space_before.max(Space::Guessed);
                    continue;
                }
                if letter.is_whitespace() && !(is_unmapped && letter.is_control()) {
                    space_before = Space::Drawn;
                    continue;
                }
                if object != last.0 {
                    let style = style_of.entry(object).or_insert_with(|| {
                        drawn.styles.push(self.style(
                            text,
                            at,
                            object,
                            drawn.stated_by.get(&object),
                        ));
                        drawn.styles.len() - 1
                    });
                    last = (object, *style);
                }
                let mut glyph =
                    Glyph { letter, style: last.1, is_unmapped, ..self.place(text, at) };
                glyph.space_before = std::mem::take(&mut space_before);
                glyph.continues = drawn.glyphs.last().is_some_and(|before| {
                    (before.style, before.origin, before.ink)
                        == (glyph.style, glyph.origin, glyph.ink)
                });
                drawn.glyphs.push(glyph);
            }
        }
    }

    unsafe fn place(&self, text: Handle, at: c_int) -> Glyph {
        let (mut loose, [mut x, mut y, mut left, mut right, mut bottom, mut top]) =
            ([0.0; 4], [0.0; 6]);
        unsafe {
            (self.FPDFText_GetLooseCharBox)(text, at, &mut loose);
            (self.FPDFText_GetCharOrigin)(text, at, &mut x, &mut y);
            (self.FPDFText_GetCharBox)(text, at, &mut left, &mut right, &mut bottom, &mut top);
        }
        Glyph {
            origin: [x as f32, y as f32],
            bounds: [loose[0], loose[3], loose[2], loose[1]],
            ink: [left, bottom, right, top].map(|side| side as f32),
            ..Glyph::default()
        }
    }

    unsafe fn style(
        &self,
        text: Handle,
        at: c_int,
        object: Handle,
        stated: Option<&usize>,
    ) -> Style {
        let (mut matrix, mut name, mut flags) = ([0.0; 6], [0; 128], 0);
        let [mut red, mut green, mut blue, mut opacity] = [0, 0, 0, 255];
        unsafe {
            let mode = (self.FPDFTextObj_GetTextRenderMode)(object);
            let is_stroked = STROKED.contains(&mode);
            let colour = if is_stroked {
                self.FPDFPageObj_GetStrokeColor
            } else {
                self.FPDFPageObj_GetFillColor
            };
            colour(object, &mut red, &mut green, &mut blue, &mut opacity);
            (self.FPDFText_GetMatrix)(text, at, &mut matrix);
            (self.FPDFText_GetFontInfo)(
                text,
                at,
                name.as_mut_ptr(),
                name.len() as c_ulong,
                &mut flags,
            );
            let [a, b, c, d, ..] = matrix.map(|n| n * (self.FPDFText_GetFontSize)(text, at) as f32);
            Style {
                font: CStr::from_bytes_until_nul(&name)
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
                font_id: (self.FPDFTextObj_GetFont)(object) as usize,
                size: ((a * d - b * c) / a.hypot(b)).abs().max(f32::EPSILON),
                angle: b.atan2(a).to_degrees(),
                colour: [red, green, blue].map(|value| value as u8),
                opacity: opacity as u8,
                is_unpainted: !is_stroked && !FILLED.contains(&mode),
                stated: stated.copied(),
            }
        }
    }
}

fn pdf_string(bytes: &[u8]) -> String {
    match bytes {
        [0xFE, 0xFF, rest @ ..] => {
            let units: Vec<u16> =
                rest.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
            String::from_utf16_lossy(&units)
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest).into(),
        _ => bytes.iter().copied().map(char::from).collect(),
    }
}
