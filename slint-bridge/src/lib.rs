//! Keeps a Slint window in step with Keyway bindings, in both directions.
