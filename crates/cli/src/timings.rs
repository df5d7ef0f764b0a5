//! `--timings`: adds up the time spent in each kind of `tracing` span.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tracing::Subscriber;
use tracing::span::{Attributes, Id};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::LookupSpan;

#[derive(Default)]
struct Tally {
    count: usize,
    total: Duration,
    longest: Duration,
}

/// By each span's name, after those of the spans that it is inside.
#[derive(Clone, Default)]
pub struct Timings(Arc<Mutex<BTreeMap<Vec<&'static str>, Tally>>>);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Timings {
    fn on_new_span(&self, _: &Attributes, id: &Id, context: Context<S>) {
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(Instant::now());
        }
    }

    fn on_close(&self, id: Id, context: Context<S>) {
        let Some(span) = context.span(&id) else { return };
        let spent = span.extensions().get::<Instant>().map(Instant::elapsed).unwrap_or_default();
        let mut tallies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let tally = tallies.entry(span.scope().from_root().map(|span| span.name()).collect()).or_default();
        *tally = Tally { count: tally.count + 1, total: tally.total + spent, longest: tally.longest.max(spent) };
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{:28}{:>8}{:>12}{:>12}", "", "times", "total ms", "longest ms")?;
        for (path, Tally { count, total, longest }) in self.0.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let name = "  ".repeat(path.len() - 1) + path[path.len() - 1];
            let [total, longest] = [total, longest].map(|time| time.as_secs_f64() * 1000.0);
            writeln!(out, "{name:28}{count:8}{total:12.1}{longest:12.1}")?;
        }
        Ok(())
    }
}
