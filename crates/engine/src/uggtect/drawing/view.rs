//! A scene seen from one place, painted from back to front.

use nalgebra::{Point2, Vector2, Vector3};

use super::escaped;
use super::scene::{Point, Scene, SceneFace};

pub const OUTLINE: &str = "#2b2622";
/// Makes a letter readable on any colour.
const HALO: &str = "fill='#111' stroke='#fff' stroke-width='5' paint-order='stroke'";
/// The eye's distance in perspective, in radii of the monument: near enough to show depth.
const NEAR: f64 = 6.0;
/// The eye's distance for the plan, where upright edges must shrink to points.
const FAR: f64 = 1e4;
/// Points tried along each side of a part's bounding box, to find what shows of it.
const PROBES: u8 = 11;

type Polygon = Vec<Point2<f64>>;

pub struct View<'a> {
    scene: &'a Scene,
    eye: Vector3<f64>,
    /// To the right, down and into the picture.
    axes: [Vector3<f64>; 3],
    /// For each solid, the faces that are turned to the eye, as the eye sees them.
    facing: Vec<Vec<(&'a SceneFace, Polygon)>>,
    back_to_front: Vec<usize>,
}

impl<'a> View<'a> {
    /// From `around` degrees to the right of the front, and `up` degrees above the table.
    pub fn perspective(scene: &'a Scene, around: f64, up: f64) -> Self {
        Self::new(scene, around, up, NEAR)
    }

    /// With the front at the bottom.
    pub fn from_above(scene: &'a Scene) -> Self {
        Self::new(scene, 0.0, 90.0, FAR)
    }

    fn new(scene: &'a Scene, around: f64, up: f64, radii: f64) -> Self {
        let corners = || scene.solids.iter().flat_map(|solid| &solid.faces).flat_map(|face| &face.corners);
        let corners = || corners().map(|&corner| Vector3::from(corner));
        let low = corners().fold(Vector3::repeat(f64::MAX), |low, corner| low.inf(&corner));
        let high = corners().fold(Vector3::repeat(f64::MIN), |high, corner| high.sup(&corner));
        let ((sin, cos), (rise, run)) = (around.to_radians().sin_cos(), up.to_radians().sin_cos());
        let (right, ahead) = (Vector3::new(cos, sin, 0.0), Vector3::new(-run * sin, run * cos, -rise));
        let eye = (low + high - ahead * radii * (high - low).norm()) / 2.0;
        let axes = [right, ahead.cross(&right), ahead];
        let mut view = Self { scene, eye, axes, facing: Vec::new(), back_to_front: Vec::new() };
        for solid in &scene.solids {
            let is_facing =
                |face: &&SceneFace| Vector3::from(face.normal).dot(&(eye - Vector3::from(face.corners[0]))) > 0.0;
            let faces = solid.faces.iter().filter(is_facing);
            view.facing
                .push(faces.map(|face| (face, face.corners.iter().map(|at| view.project(at)).collect())).collect());
        }
        view.back_to_front = view.painting_order();
        view
    }

    fn project(&self, point: &Point) -> Point2<f64> {
        let [right, down, depth] = self.axes.map(|axis| axis.dot(&(Vector3::from(*point) - self.eye)));
        Point2::new(right / depth, down / depth)
    }

    fn bounds(&self, solids: &[usize]) -> [Point2<f64>; 2] {
        let corners = solids.iter().flat_map(|&solid| &self.facing[solid]).flat_map(|(_, polygon)| polygon);
        let nothing = [Point2::new(f64::MAX, f64::MAX), Point2::new(f64::MIN, f64::MIN)];
        corners.fold(nothing, |[low, high], corner| [low.inf(corner), high.sup(corner)])
    }

    /// Points spread over what the solid would cover if it were alone.
    fn probes(&self, solid: usize) -> Vec<Point2<f64>> {
        let [low, high] = self.bounds(&[solid]);
        let shares = || (0..PROBES).map(|step| (f64::from(step) + 0.5) / f64::from(PROBES));
        let grid = shares().flat_map(|x| shares().map(move |y| low + (high - low).component_mul(&Vector2::new(x, y))));
        grid.filter(|point| self.covers(solid, point)).collect()
    }

    fn covers(&self, solid: usize, point: &Point2<f64>) -> bool {
        self.facing[solid].iter().any(|(_, polygon)| {
            let mut sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
            sides.all(|(from, to)| (to - from).perp(&(point - from)) <= 0.0)
        })
    }

    fn painting_order(&self) -> Vec<usize> {
        let meet = |one: usize, other: usize| {
            let ([low, high], [other_low, other_high]) = (self.bounds(&[one]), self.bounds(&[other]));
            low < other_high && other_low < high
        };
        let partings = self.scene.partings.iter().filter(|parting| meet(parting.first, parting.second));
        let behind_and_before: Vec<(usize, usize)> = partings
            .map(|parting| match Vector3::from(parting.normal).dot(&self.eye) > parting.offset {
                true => (parting.first, parting.second),
                false => (parting.second, parting.first),
            })
            .collect();
        let mut order = Vec::new();
        // Taking the solid that hides the fewest also gets out of a ring of parts that hide each other.
        while let Some(next) = (0..self.facing.len()).filter(|solid| !order.contains(solid)).min_by_key(|&solid| {
            behind_and_before.iter().filter(|(behind, before)| *before == solid && !order.contains(behind)).count()
        }) {
            order.push(next);
        }
        order
    }

    /// The probes of the solid painted at `rank` that stay in view, and those that get painted over.
    fn shown_and_hidden(&self, rank: usize) -> (Polygon, Polygon) {
        let later = &self.back_to_front[rank + 1..];
        let probes = self.probes(self.back_to_front[rank]).into_iter();
        probes.partition(|point| later.iter().all(|&other| !self.covers(other, point)))
    }

    /// The share that shows of the most hidden part. A slab that is seen nearly edge on counts as hidden.
    pub fn least_shown(&self) -> f64 {
        let shares = (0..self.facing.len()).map(|rank| self.shown_and_hidden(rank));
        let shares = shares.map(|(shown, hidden)| shown.len() as f64 / (shown.len() + hidden.len()).max(1) as f64);
        let sides = self.scene.solids.iter().flat_map(|solid| &solid.faces).filter(|face| face.tells_side);
        shares.chain(sides.map(|face| Vector3::from(face.normal).dot(&self.axes[2]).abs())).fold(1.0, f64::min)
    }

    /// SVG elements that fill the box of `size` around `centre`.
    pub fn svg(&self, centre: Point2<f64>, size: Vector2<f64>, letter_size: f64) -> String {
        let [low, high] = self.bounds(&self.back_to_front);
        let scale = size.component_div(&(high - low)).min();
        let place = |point: &Point2<f64>| centre + (point - nalgebra::center(&low, &high)) * scale;
        let path = |points: &[Point2<f64>]| {
            let points: Vec<String> = points.iter().map(place).map(|at| format!("{:.1} {:.1}", at.x, at.y)).collect();
            format!("M{}Z", points.join(" "))
        };
        let (mut svg, mut marks) = (String::new(), String::new());
        for (rank, &solid) in self.back_to_front.iter().enumerate() {
            // A wide line under the faces leaves a silhouette, also around a cylinder.
            let silhouette: String = self.facing[solid].iter().map(|(_, polygon)| path(polygon)).collect();
            svg += &format!("<path d='{silhouette}' stroke='{OUTLINE}' stroke-width='6'/>");
            for (face, polygon) in &self.facing[solid] {
                let fill = self.shaded(face);
                let stroke = if face.round { &fill } else { OUTLINE };
                svg += &format!("<path d='{}' fill='{fill}' stroke='{stroke}' stroke-width='2'/>", path(polygon));
                for stripe in &face.stripes {
                    let line = path(&stripe.map(|end| self.project(&end)));
                    svg += &format!("<path d='{line}' stroke='#a9a9b0' stroke-width='2'/>");
                }
            }
            if let Some(at) = self.spot_for_mark(rank).map(|spot| place(&spot)) {
                let (x, y, mark) = (at.x, at.y + 0.35 * letter_size, escaped(&self.scene.solids[solid].mark));
                marks += &format!("<text {HALO} x='{x:.1}' y='{y:.1}' font-size='{letter_size}'>{mark}</text>");
            }
        }
        svg + &marks
    }

    /// A roomy spot near the middle of what shows of a part, unless too little does.
    fn spot_for_mark(&self, rank: usize) -> Option<Point2<f64>> {
        let (shown, hidden) = self.shown_and_hidden(rank);
        if 6 * shown.len() < hidden.len() {
            return None;
        }
        let middle = Point2::from(shown.iter().map(|at| at.coords).sum::<Vector2<f64>>() / shown.len() as f64);
        let [low, high] = self.bounds(&[self.back_to_front[rank]]);
        let clearance = |at: &Point2<f64>| {
            hidden.iter().map(|other| (other - at).norm()).fold((at - low).min().min((high - at).min()), f64::min)
        };
        let merit = |at: &Point2<f64>| clearance(at) - 0.3 * (at - middle).norm();
        shown.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b)))
    }

    /// Lit from above the eye's left shoulder.
    fn shaded(&self, face: &SceneFace) -> String {
        let [right, down, ahead] = self.axes;
        let lamp = (-0.45 * right - 0.6 * down - 0.66 * ahead).normalize();
        let light = (0.68 + 0.38 * Vector3::from(face.normal).dot(&lamp).max(0.0)).min(1.0);
        let [red, green, blue] = face.colour.map(|level| (f64::from(level) * light) as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
