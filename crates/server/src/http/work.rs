//! Work that blocks, and the limit on how much of it runs at once.

use anyhow::Result;
use tableref_engine::words::Objection;
use tokio::sync::Semaphore;

use super::Answer;

/// One heavy job runs at a time, which leaves a core to the camera.
static RUNNING: Semaphore = Semaphore::const_new(1);
/// A table's worth of phones may wait their turn. Any more are refused.
static ADMITTED: Semaphore = Semaphore::const_new(8);

/// Runs a short job that takes a lock or touches the disk.
pub async fn blocking<T: Send + 'static>(job: impl FnOnce() -> Result<T> + Send + 'static) -> Answer<T> {
    Ok(tokio::task::spawn_blocking(job).await.map_err(|_| Objection::Failed)??)
}

/// Runs a job that works on pictures, or searches.
pub async fn heavy<T: Send + 'static>(job: impl FnOnce() -> Result<T> + Send + 'static) -> Answer<T> {
    let admitted = ADMITTED.try_acquire().map_err(|_| Objection::Busy)?;
    let running = RUNNING.acquire().await?;
    // The permits go with the job, which runs on even if its request is dropped.
    blocking(move || {
        let _permits = (admitted, running);
        job()
    })
    .await
}
