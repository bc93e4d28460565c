//! Curves, springs and keyframes that write through key paths.
