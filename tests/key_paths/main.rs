//! Key paths, member lookup and `Ref`, as a user of the facade sees them.
#![forbid(unsafe_code)]

mod records;
