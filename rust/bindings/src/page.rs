//! The text of a PDF page, and the test for pictures of text.

use copytrail_core::Error;
use copytrail_core::page::{self, Picture, Rect};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::pdfium::Functions;
use crate::run::here;

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct Fragment {
    text: String,
    left: f32,
    right: f32,
    baseline: f32,
    size: f32,
    direction: u16,
    font: String,
    is_faint: bool,
    /// Four native floats for each word.
    boxes: Py<PyBytes>,
}

#[pyclass(frozen, get_all, module = "copytrail._native")]
pub struct PageText {
    fragments: Vec<Py<Fragment>>,
    hidden: Vec<String>,
    unmapped_share: f32,
    has_pictured_text: bool,
    pictured_share: f32,
}

#[pyclass(unsendable, module = "copytrail._native")]
pub struct PageReader(Functions);

#[pymethods]
impl PageReader {
    #[new]
    fn new(address_of: &Bound<'_, PyAny>) -> PyResult<Self> {
        // SAFETY: the one caller takes the addresses from pypdfium2, in a parser process.
        unsafe { Functions::new(address_of).map(Self) }
    }

    #[pyo3(signature = (handle, *, shown, pixels, width, stride))]
    fn read(
        &self,
        py: Python<'_>,
        handle: usize,
        shown: Rect,
        pixels: &[u8],
        width: usize,
        stride: usize,
    ) -> PyResult<PageText> {
        let page::PageText { fragments, hidden, unmapped_share, has_pictured_text, pictured_share } =
            here(|| {
                // SAFETY: that caller holds the page open, and uses PDFium on this thread alone.
                let drawn = unsafe { self.0.drawn(handle as _) };
                let drawn =
                    drawn.ok_or_else(|| Error::Refused("its text cannot be loaded".into()))?;
                let picture = Picture::new(pixels, width, stride);
                Ok(page::read(drawn.glyphs, drawn.styles, &drawn.stated, picture, shown))
            })?;
        let wrapped = |fragment| {
            let page::Fragment {
                text,
                left,
                right,
                baseline,
                size,
                direction,
                font,
                is_faint,
                boxes,
            } = fragment;
            let bytes: Vec<u8> = boxes.into_iter().flatten().flat_map(f32::to_ne_bytes).collect();
            let boxes = PyBytes::new(py, &bytes).unbind();
            Py::new(
                py,
                Fragment { text, left, right, baseline, size, direction, font, is_faint, boxes },
            )
        };
        let fragments = fragments.into_iter().map(wrapped).collect::<PyResult<_>>()?;
        Ok(PageText { fragments, hidden, unmapped_share, has_pictured_text, pictured_share })
    }
}

#[pyfunction]
#[pyo3(signature = (pixels, *, width))]
pub fn looks_like_text(pixels: &[u8], width: usize) -> PyResult<bool> {
    here(|| Ok(Picture::new(pixels, width, 3 * width).looks_like_text()))
}
