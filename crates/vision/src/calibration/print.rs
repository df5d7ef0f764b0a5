//! The printable sheet.

use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};

use super::pattern::{self, ROWS, SQUARE_MM};

const POINTS_PER_MM: f32 = 72.0 / 25.4;
const RULER_MM: u8 = 200;
/// White around the pattern, in millimetres, so that its outer edges can be measured.
const CLEARANCE: f32 = 6.0;
const FONT: Name = Name(b"F");

/// The paper to print on. The pattern is the same on each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paper {
    /// 297 x 210 mm.
    A4,
    /// 11 x 8.5 inches.
    Letter,
}

/// A one-page PDF of the calibration sheet, with a ruler to check the print's scale.
pub fn sheet_pdf(paper: Paper) -> Vec<u8> {
    let [width, height] = match paper {
        Paper::A4 => [297.0, 210.0],
        Paper::Letter => [279.4, 215.9],
    }
    .map(|side| side * POINTS_PER_MM);
    let mut drawing = Content::new();
    drawing.transform([POINTS_PER_MM, 0.0, 0.0, POINTS_PER_MM, width / 2.0, height / 2.0]);
    draw(&mut drawing);

    let [catalog, pages, page, font, contents] = [1, 2, 3, 4, 5].map(Ref::new);
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(pages).viewer_preferences().pair(Name(b"PrintScaling"), Name(b"None"));
    pdf.pages(pages).kids([page]).count(1);
    let paper = Rect::new(0.0, 0.0, width, height);
    pdf.page(page).parent(pages).media_box(paper).contents(contents).resources().fonts().pair(FONT, font);
    pdf.type1_font(font).base_font(Name(b"Helvetica"));
    pdf.stream(contents, &drawing.finish());
    pdf.finish()
}

/// In millimetres from the middle of the page.
fn draw(page: &mut Content) {
    // One path for all, so that no seams show between a marker's cells.
    for (centre, side) in pattern::ink() {
        page.rect((centre.x - side / 2.0) as f32, (centre.y - side / 2.0) as f32, side as f32, side as f32);
    }
    page.fill_nonzero();

    let margin = ROWS as f32 * SQUARE_MM as f32 / 2.0 + CLEARANCE;
    let left = -f32::from(RULER_MM) / 2.0;
    let words = format!(
        "tableref calibration sheet. Print at 100%: the ruler must be {RULER_MM} mm long and a square {SQUARE_MM} mm. \
         Lay it flat on the table."
    );
    text(page, &words, [left, margin], 3.4);
    page.set_line_width(0.15);
    for millimetre in 0..=RULER_MM {
        let x = left + f32::from(millimetre);
        let length = if millimetre % 5 == 0 { 2.5 } else { 1.3 };
        page.move_to(x, -margin).line_to(x, -margin - length).stroke();
        if millimetre % 10 == 0 {
            let label = millimetre.to_string();
            text(page, &label, [x - 0.7 * label.len() as f32, -margin - 5.0], 2.5);
        }
    }
}

fn text(page: &mut Content, words: &str, [x, y]: [f32; 2], size: f32) {
    page.begin_text().set_font(FONT, size).next_line(x, y).show(Str(words.as_bytes())).end_text();
}
