//! Fits the paints to the picture, once parts have been found in it.

use super::Study;
use crate::uggtect::fit::{Anchor, Fit, Pool, Readings, Scene, TOPPLING, best_addition, improve};
use crate::uggtect::paint::Tone;
use crate::uggtect::sight::Sight;

/// A part teaches its paint if this share of its outline lies on edges, and this many pixels of it show.
const TEACHES_PAINT: (f32, usize) = (0.55, 120);
/// A slab with this share of its outline on edges needs no second look.
const CLEAR_SLAB: f32 = 0.72;

impl Study<'_> {
    /// A slab on a pale or checked table hardly shows as "any grey", but it does as one shade. If the monument has
    /// no clear slab, this tries each shade in turn. Says whether that found a better one.
    pub(super) fn seek_faint_slab(&mut self) -> bool {
        let Some(kind) = self.kit.kinds.iter().position(|kind| kind.is_slab()) else { return false };
        let (paint, before) = (self.kit.kinds[kind].paint, self.readings.best().clone());
        let (fit, layout) = (self.fit(), before.layout(self.fit()));
        let is_clear_slab = |index: usize| {
            let is_sound =
                layout.standing_cost(fit, index) < TOPPLING || before.pieces[index].hinge(self.kit).is_none();
            before.pieces[index].kind == kind && is_sound && Sight::of(fit, &layout, index).outline >= CLEAR_SLAB
        };
        if before.pieces.is_empty() || layout.members(fit).into_iter().any(is_clear_slab) {
            return false;
        }
        let (light, through) = (self.evidence.palette.light(), self.monument_middle().unwrap_or(self.expected));
        let (earlier, any_grey) = (self.evidence.paints.clone(), self.kit.expected_paints(&light)[paint]);
        let mut paints = earlier.clone();
        let mut found = Vec::new();
        for shade in any_grey.shades(&light) {
            paints[paint] = shade;
            self.evidence.repaint(&paints);
            found.extend(
                best_addition(self.fit(), &self.grids, &before, kind, through).map(|best| (best, paints[paint])),
            );
        }
        found.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        let mut best = (self.readings.best().score, earlier, Readings::starting_with(before.clone()));
        for &((_, piece), shade) in found.iter().take(2).filter(|((gain, _), _)| *gain > 0.0) {
            paints[paint] = shade;
            self.evidence.repaint(&paints);
            let fit = fit_of!(self);
            let mut readings = Readings::starting_with(Scene::new(fit, before.camera, before.pieces.clone()));
            improve(
                fit,
                &mut readings,
                &mut Pool { camera: before.camera, anchors: vec![Anchor::fitted(fit, &before.camera, piece)] },
            );
            if readings.best().score > best.0 {
                best = (readings.best().score, paints.clone(), readings);
            }
        }
        self.evidence.repaint(&best.1);
        if best.0 > before.score {
            self.readings = best.2;
            self.pool = self.pool.seen_anew(self.fit(), self.pool.camera);
            self.search();
        }
        best.0 > before.score
    }

    /// Narrows each paint to what the monument's well-fitted parts show in this light, and scores again.
    pub(super) fn learn_paints(&mut self) {
        let (fit, best) = (self.fit(), self.readings.best().clone());
        let (layout, palette) = (best.layout(fit), &self.evidence.palette);
        let mut paints = self.kit.expected_paints(&palette.light());
        let mut shown: Vec<Vec<Tone>> = vec![Vec::new(); paints.len()];
        for index in layout.members(fit) {
            let paint = self.kit.kinds[best.pieces[index].kind].paint;
            // A leaning slab that nothing props is a misreading, and its paint would shut out the true one.
            let is_unpropped = best.pieces[index].hinge(self.kit).is_some() && !layout.is_stacked(fit, index);
            if Sight::of(fit, &layout, index).outline >= TEACHES_PAINT.0 && !is_unpropped {
                let tones =
                    layout.inner_pixels(fit, index).into_iter().map(|at| palette.tones[palette.indices[at] as usize]);
                shown[paint].extend(tones.filter(|tone| paints[paint].suits(tone) > 0.0));
            }
        }
        for (paint, tones) in paints.iter_mut().zip(&shown).filter(|(_, tones)| tones.len() >= TEACHES_PAINT.1) {
            *paint = paint.fitted_to(tones);
        }
        self.evidence.repaint(&paints);
        let fit = fit_of!(self);
        self.readings = Readings::starting_with(Scene::new(fit, best.camera, best.pieces));
        self.pool = self.pool.seen_anew(fit, self.pool.camera);
    }
}
