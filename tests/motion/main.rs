//! Curves, springs, keyframes and animators.
//!
//! The expected figures are SwiftUI's output, as recorded in the tests of TUIkit (Wade Tregaskis;
//! six decimals) and the probes of MetalUI (mburger89; three decimals).

mod animator;
mod cost;
mod curves;
mod frames;
mod keyframes;
#[path = "../common/seeded.rs"]
mod seeded;
mod springs;
mod support;
mod transactions;
mod values;
