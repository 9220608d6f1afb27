//! Tests that need an engine and the images: `eval "$(scripts/setup)"`.

mod capture;
mod grading;
mod pinchbench;
mod sidecar;
