//! Tests that need an engine and the images: `eval "$(scripts/setup)"`.

mod audit;
mod campaign;
mod capture;
mod case;
mod faults;
mod grading;
mod isolation;
mod lab;
mod network;
mod pinchbench;
mod probe;
mod provider;
mod replay;
mod sidecar;
