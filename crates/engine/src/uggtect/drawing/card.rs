//! The face of a card.

use nalgebra::{Point2, Vector2};
use tableref_referee::uggtect::{Card, Part};

use super::view::{OUTLINE, View};
use super::{Scene, escaped};
use crate::words::uggtect::Print;
use crate::words::{Language, Worded};

/// Degrees to the right of the front, best-looking first. The front stays in view, as in the plan.
const VIEWPOINTS: [f64; 6] = [28.0, -28.0, 50.0, -50.0, 66.0, -66.0];
/// Degrees above the table.
const ELEVATION: f64 = 27.0;
/// A view that shows this share of every part needs no bettering.
const PLAIN_ENOUGH: f64 = 0.45;
/// Letters that fit beside the points at full size.
const NAME_ROOM: f64 = 17.0;

/// The monument in perspective and from above, with its name, its points and the slab's side. It is 5 wide by 7 high.
pub fn card_svg(card: &Card, parts: &[Part], language: Language) -> String {
    let scene = Scene::new(parts, &card.placements, language);
    let perspective = clearest_view(&scene).svg(Point2::new(300.0, 340.0), Vector2::new(480.0, 410.0), 30.0);
    let plan = View::from_above(&scene).svg(Point2::new(300.0, 688.0), Vector2::new(330.0, 150.0), 22.0);
    let name = escaped(&card.name);
    // A card that was read from its print may be worth anything.
    let points = if card.points == 0 { "?".into() } else { card.points.to_string() };
    let name_size = 44.0 * (NAME_ROOM / card.name.chars().count() as f64).min(1.0);
    let (caption, description) = (escaped(&scene.caption), escaped(&scene.description));
    let [unit, from, above, front] =
        [Print::Points, Print::From, Print::Above, Print::Front].map(|it| it.words().of(language).to_owned());
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 600 840' role='img' stroke-linejoin='round' \
         font-family='Verdana, DejaVu Sans, sans-serif' font-weight='bold' text-anchor='middle'>\
         <title>{name}, {points} {unit}. {description}. {caption}</title>\
         <rect width='600' height='840' fill='#fff'/>\
         <rect x='16' y='16' width='568' height='808' rx='28' fill='#fdf6e7' stroke='#8a6238' stroke-width='6'/>\
         <text x='44' y='86' text-anchor='start' font-size='{name_size:.0}' fill='{OUTLINE}' \
         font-family='Georgia, Times New Roman, Liberation Serif, serif'>{name}</text>\
         <circle cx='526' cy='72' r='38' fill='#8a6238'/><text x='526' y='88' font-size='44' fill='#fff'>{points}</text>\
         <rect x='38' y='596' width='524' height='206' rx='16' fill='#fff' stroke='#d9c7a6' stroke-width='3'/>\
         <g font-size='17' font-weight='normal' fill='#6b5536'><text x='84' y='628'>{from}</text>\
         <text x='84' y='650'>{above}</text><text x='300' y='792'>{front}</text></g>\
         <text x='300' y='582' font-size='24' fill='{OUTLINE}'>{caption}</text>{perspective}{plan}</svg>"
    )
}

fn clearest_view(scene: &Scene) -> View<'_> {
    let mut best = View::perspective(scene, VIEWPOINTS[0], ELEVATION);
    let mut best_shown = best.least_shown();
    for &around in &VIEWPOINTS[1..] {
        if best_shown >= PLAIN_ENOUGH {
            break;
        }
        let view = View::perspective(scene, around, ELEVATION);
        let shown = view.least_shown();
        if shown > best_shown {
            (best, best_shown) = (view, shown);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;
    use tableref_referee::uggtect::{Placement, Pose};

    use super::*;

    fn slab_card(name: &str, turn: Vector3<f64>) -> String {
        let slab = Placement { part: 0, pose: Pose::new(Vector3::z() * 1.5, turn) };
        card_svg(&Card::new(name, 3, vec![slab]), &Part::default_set(), Language::English)
    }

    #[test]
    fn the_dark_side_is_named_and_striped() {
        let (light, dark) = (slab_card("A", Vector3::zeros()), slab_card("A", Vector3::x() * std::f64::consts::PI));
        assert!(light.contains(">Light side up<") && dark.contains(">Dark side up<"));
        assert!(dark.matches("<path").count() > light.matches("<path").count() + 10);
    }

    #[test]
    fn a_name_stays_text() {
        let svg = slab_card("<b>Zoë</b>", Vector3::zeros());
        assert!(svg.contains("&lt;b&gt;Zoë") && !svg.contains("<b>"));
    }
}
